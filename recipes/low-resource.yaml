# Adapts a trained model, with a few labelled sentences and more unlabelled ones.
# Give --train_file, and any raw text as --unlabeled_file: see docs/adapting.md.
model_name_or_path: english
output_dir: outputs/low-resource

syntactic_weight: 1.0
unlabeled_path: agreeing # The published loss is `best`, which gains less.
unlabeled_ratio: 2.0

num_train_epochs: 6
predicates_per_batch: 16
# The encoder's rate is low, so that it keeps what it knows. For a model that has seen only a few
# hundred sentences, use 3e-4 for the encoder and 1e-3 for the added layers.
learning_rate: 3e-5
head_learning_rate: 2e-3
encoder_dropout: 0.1
weight_decay: 0.01
freeze_word_embeddings: true
bf16_if_native: true
