# A demonstration on the small, model-labelled corpus in data/starter. It downloads no corpus.
dataset_name: starter
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
output_dir: outputs/starter

num_train_epochs: 8
predicates_per_batch: 16
learning_rate: 3e-4
head_learning_rate: 5e-3
freeze_word_embeddings: true
save_total_limit: 1
