# Override any of these with --config NAME=VALUE, or with a --configfile of your own.

# The labelled items, and those to predict.
train: ""
queries: ""
results: results
mercer: mercer

# An expression, or nothing for the default; and flags that change it, such as --raw.
kernel: ""
kernel_flags: ""
train_flags: --label-field 2
predict_flags: ""

# The matrix is computed in so many jobs, and the queries are predicted in so many.
shards: 8
pieces: 4

# What one job may use.
threads: 1
mem_mb: 2000
train_mem_mb: 4000
