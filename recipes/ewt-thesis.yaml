# Wang (2020) as published, on the English Web Treebank. It needs a GPU.
dataset_name: ewt
trees: thesis # Copulas and prepositions are heads, as in the thesis's figures.
model_name_or_path: google-bert/bert-base-uncased
output_dir: outputs/ewt-thesis

shared_layers: 0
mark_predicate: false
guidance: predicate
guidance_softmax: all # Equations 4.1 to 4.3.
guidance_heads: tree # A parser's best tree; here the parser is the model's own.
bio_transitions: learnt
unique_core_roles: false
dependent_roles: false
min_span_score: 0
lexicon: none

num_train_epochs: 3
predicates_per_batch: 48
learning_rate: 1e-4
head_learning_rate: 1e-4
weight_decay: 1e-4
lr_scheduler_type: constant
warmup_steps: 0
bf16_if_native: true
