# The design of ewt-small on a base-size encoder. docs/results.md has its figures.
dataset_name: ewt
model_name_or_path: FacebookAI/roberta-base
output_dir: outputs/ewt-base

shared_layers: 9
encoder_dropout: 0.0

senses_weight: 2.0

num_train_epochs: 3
predicates_per_batch: 64
learning_rate: 2e-4
layer_decay: 0.9
head_learning_rate: 2e-3
weight_decay: 0.01
freeze_word_embeddings: true
bf16_if_native: true

save_steps: 200 # An epoch takes long on a CPU.
