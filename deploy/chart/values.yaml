# The text of the pipeline file: --set-file pipeline=pipeline.yaml
# It goes into a ConfigMap, so its passwords must be ${env:NAME} or ${file:PATH}.
pipeline: ""

# No image is published. Build the Dockerfile and push it to your registry.
image:
  repository: ""
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Each shard has its own replication slot and its own share of the sink tables.
shards: 1
# A second pod for each shard, which takes over when the first ends.
standby: true

# Secrets whose keys become environment variables, for ${env:KEY}.
envSecrets: []
# Secrets that are mounted, for ${file:/run/secrets/NAME/KEY} and for TLS files.
fileSecrets: []
# More environment variables, as in a container's env.
env: []
# More flags for walrock run.
args: [--log-format, json]

# Keep the memory limit at four times walrock.memory or more.
resources:
  requests: {cpu: 250m, memory: 256Mi}
  limits: {memory: 512Mi}
# For spilled changes and for comparisons. A pod that uses more is evicted.
tempSize: 20Gi

# These need the Prometheus Operator. Its selectors often want a label such as release: prometheus.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
alerts:
  enabled: false
  labels: {}
# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}

podAnnotations: {}
podLabels: {}
# Set these to null where the platform assigns ids, as OpenShift does.
podSecurityContext: {runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532}
nodeSelector: {}
tolerations: []
priorityClassName: ""
