# Roles on head words, learnt from Portuguese and English together. docs/languages.md explains it.
# For another language, give your own --train_file, --validation_file and --language.
dataset_name: up-portuguese
mix: [ewt:train=1]
language: pt
argument_kind: heads
model_name_or_path: FacebookAI/xlm-roberta-base
output_dir: outputs/multilingual

# The encoder's middle layers transfer best between languages, so its top three are dropped.
shared_layers: 9
predicate_width: 256
# Adapters on its upper five layers train in half the time, and the saved model stays small.
lora_rank: 32
lora_from_layer: 4
encoder_dropout: 0.0

num_train_epochs: 2
predicates_per_batch: 96
learning_rate: 1e-3
head_learning_rate: 1e-3
weight_decay: 0.01
bf16_if_native: true

# A threshold that was fitted to one language's dev data would drop too much in another.
min_span_score: 0.0
eval_strategy: "no"
save_steps: 100 # An epoch takes long on a CPU.
save_total_limit: 1
