# ewt-small's design on a base-size encoder. It wants a GPU, and has not been run in full.
dataset_name: ewt
model_name_or_path: FacebookAI/roberta-base
output_dir: outputs/ewt-base

shared_layers: 8

senses_weight: 2.0

num_train_epochs: 10
predicates_per_batch: 64
learning_rate: 8e-5
layer_decay: 0.9
head_learning_rate: 1e-3
weight_decay: 0.01
bf16_if_native: true
