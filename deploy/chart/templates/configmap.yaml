apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "walrock.name" . }}
  labels: {{- include "walrock.labels" . | nindent 4 }}
data:
  pipeline.yaml: {{ include "walrock.pipeline" . | quote }}
