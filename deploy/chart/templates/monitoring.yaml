{{- $labels := include "walrock.labels" . }}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "walrock.name" . }}
  labels: {{ merge (fromYaml $labels) .Values.serviceMonitor.labels | toJson }}
spec:
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  endpoints:
    - port: http
      interval: {{ quote .Values.serviceMonitor.interval }}
{{- end }}
{{- if .Values.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "walrock.name" . }}
  labels: {{ merge (fromYaml $labels) .Values.alerts.labels | toJson }}
spec: {{- .Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "walrock.name" . }}-dashboard
  labels: {{ merge (fromYaml $labels) .Values.dashboard.labels | toJson }}
data:
  walrock.json: {{ .Files.Get "monitoring/dashboard.json" | quote }}
{{- end }}
