# The linker of `english-large`, which runs its encoder across sentences. It teaches `english`'s.
task: entities
model_name_or_path: english-large
new_linker: true
parser: english
dataset_name: gum
mix: [litbank:train=0.35, gap:train=0.7, re-docred:train=0.12]
output_dir: outputs/english-large-entities

linker_adapters: 8
linker_width: 384
linker_layers: 0

num_train_epochs: 6
words_per_batch: 900
warmup_steps: 100
head_learning_rate: 4e-4
weight_decay: 0.05
bf16_if_native: true
