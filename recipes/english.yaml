# The fast model: a small encoder and a narrow predicate pass, taught by english-large.
# Give it text of many genres as --unlabeled_file. docs/distilling.md explains it.
# It learns from PropBank's examples, so it cannot be scored on CoNLL-2005 or CoNLL-2012.
dataset_name: it-happened
mix: [propbank-examples:train=0.25, megaveridicality:train=1]
rewrites: 0.15
model_name_or_path: sentence-transformers/all-MiniLM-L12-v2
teacher: english-large
output_dir: outputs/english

shared_layers: 9
predicate_width: 128
encoder_dropout: 0.0
dropout: 0.05

gold_weight: 2
senses_weight: 2.0

num_train_epochs: 2.3
predicates_per_batch: 512
warmup_steps: 240
learning_rate: 5e-4
layer_decay: 0.9
head_learning_rate: 2e-3
weight_decay: 0.01
freeze_word_embeddings: true
bf16_if_native: true

eval_steps: 0.25
save_steps: 500
