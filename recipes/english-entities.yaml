# A linker for `english`, which reads the states that its sentence pass has computed anyway.
# Give whole documents for the teacher to label: --unlabeled_file DOCUMENTS --text_column text
task: entities
model_name_or_path: english
new_linker: true
parser: english
teacher: [english-large]
dataset_name: gum
mix: [litbank:train=0.5, gap:train=1, re-docred:train=0.2]
gold_weight: 2
output_dir: outputs/english-entities

num_train_epochs: 5
words_per_batch: 2400
warmup_steps: 150
head_learning_rate: 8e-4
muon_learning_rate: 1.2e-3
weight_decay: 0.2
bf16_if_native: true
