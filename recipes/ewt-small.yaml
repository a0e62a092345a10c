# The model for a CPU: it finds predicates, parses and labels. docs/results.md has its figures.
dataset_name: ewt
model_name_or_path: sentence-transformers/all-MiniLM-L12-v2
output_dir: outputs/ewt-small

shared_layers: 10
encoder_dropout: 0.0 # Drawing dropout masks is slow on a CPU.

senses_weight: 2.0

num_train_epochs: 5
predicates_per_batch: 64
learning_rate: 5e-4
layer_decay: 0.9
head_learning_rate: 3e-3
weight_decay: 0.01
freeze_word_embeddings: true
bf16_if_native: true
