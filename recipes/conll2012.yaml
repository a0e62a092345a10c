# Wang (2020) as published, on your licensed copy of CoNLL-2012. Not yet run on the real corpus.
# Give --train_file, --validation_file and --test_file, with heads added: see docs/corpora.md.
model_name_or_path: google-bert/bert-base-uncased
output_dir: outputs/conll2012

shared_layers: 0
mark_predicate: false
guidance: predicate
guidance_softmax: all # Equations 4.1 to 4.3.
bio_transitions: learnt
unique_core_roles: false
dependent_roles: false
min_span_score: 0
lexicon: none

# The files' heads come from an outside parser. They guide training and evaluation as they are.
trees: thesis
gold_head_share: 1.0
heads: given
heads_weight: 0.0
predicates_weight: 0.0
senses_weight: 0.0

num_train_epochs: 3
predicates_per_batch: 48
learning_rate: 1e-4
head_learning_rate: 1e-4
weight_decay: 1e-4
lr_scheduler_type: constant
warmup_steps: 0
bf16_if_native: true
