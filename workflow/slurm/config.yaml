# A Snakemake 7 profile. Add the partition and account that your site wants.
slurm: true
jobs: 200
# A job that a node's failure or a time limit ends is tried again; finished shards stay.
retries: 2
rerun-incomplete: true
latency-wait: 60
default-resources:
  - runtime=240
