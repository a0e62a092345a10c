# The accurate model, which is also the teacher of `english`: adapters on a frozen roberta-large.
# docs/results.md describes its second stage, in which several teachers vote.
# It learns from PropBank's examples, so it cannot be scored on CoNLL-2005 or CoNLL-2012.
dataset_name: it-happened
mix: [propbank-examples:train=0.4, megaveridicality:train=0.5]
rewrites: 0.15
model_name_or_path: FacebookAI/roberta-large
output_dir: outputs/english-large

shared_layers: 20
lora_rank: 32
lora_from_layer: 0
encoder_dropout: 0.1

senses_weight: 2.0

num_train_epochs: 4.1
predicates_per_batch: 160
warmup_steps: 150
learning_rate: 7e-4
layer_decay: 0.97
head_learning_rate: 7e-4
weight_decay: 0.01
bf16_if_native: true

save_steps: 100 # An epoch takes long on a CPU.
