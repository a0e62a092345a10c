# The fastest model: some of english's layers, made thinner and taught by english-large.
# Give it text of many genres as --unlabeled_file. docs/distilling.md explains it.
# It learns from PropBank's examples, so it cannot be scored on CoNLL-2005 or CoNLL-2012.
dataset_name: it-happened
mix: [propbank-examples:train=0.25, megaveridicality:train=1]
rewrites: 0.15
model_name_or_path: english
teacher: english-large
output_dir: outputs/english-fast

keep_layers: [0, 1, 4, 8]
keep_units: 512
keep_roles: 33
predicate_width: 64
encoder_dropout: 0.0
dropout: 0.0

gold_weight: 4
senses_weight: 2.0

num_train_epochs: 3
predicates_per_batch: 1024
warmup_steps: 0.05
learning_rate: 7e-4
head_learning_rate: 2e-3
weight_decay: 0.01
freeze_word_embeddings: true
bf16_if_native: true

eval_strategy: "no"
save_steps: 500
