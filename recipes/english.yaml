# The ready model: ewt-small, taught further by a larger model on text of many genres.
# Give it the text as --unlabeled_file. docs/distilling.md explains it.
dataset_name: ewt
model_name_or_path: outputs/ewt-small
teacher: outputs/teacher
output_dir: outputs/english

shared_layers: 10 # For a start from a bare encoder.
encoder_dropout: 0.0

gold_weight: 1.0
start_share: 0.3
senses_weight: 2.0

num_train_epochs: 1
predicates_per_batch: 96
learning_rate: 4e-4
layer_decay: 0.9
head_learning_rate: 1.5e-3
weight_decay: 0.01
freeze_word_embeddings: true
bf16_if_native: true

eval_steps: 0.5
save_steps: 200
