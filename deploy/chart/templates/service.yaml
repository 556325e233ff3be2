apiVersion: v1
kind: Service
metadata:
  name: {{ include "walrock.name" . }}
  labels: {{- include "walrock.labels" . | nindent 4 }}
spec:
  # Each pod has its own page and metrics, and one in trouble has the most to say.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "walrock.labels" . | nindent 4 }}
  ports:
    - {name: http, port: 8181, targetPort: http}
