{{- /*
A shard's name has the number of shards in it. When that changes, Helm deletes every old Deployment at once.
A rolling change would stall, because new shards stand by for as long as any old one runs.
*/}}
{{- $count := int .Values.shards }}
{{- range $index := until $count }}
{{- with $ }}
{{- $shard := printf "%dof%d" $index $count }}
{{- $name := printf "%s-%s" (include "walrock.name" .) $shard }}
{{- $labels := printf "%s\nwalrock/shard: %q" (include "walrock.labels" .) $shard }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ ternary 2 1 .Values.standby }}
  # A new pod stands by, and is ready, before an old one is told to end.
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (fromYaml $labels) .Values.podLabels | toYaml | nindent 8 }}
      annotations: {{- merge (dict "checksum/pipeline" (sha256sum .Values.pipeline)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      priorityClassName: {{ quote .Values.priorityClassName }}
      securityContext: {{ merge (dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault")) (default dict .Values.podSecurityContext) | toJson }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- $labels | nindent 20 }}
      containers:
        - name: walrock
          image: "{{ required "Set image.repository to where you pushed the image" .Values.image.repository }}:{{ required "Set image.tag" .Values.image.tag }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: {{ concat (list "run" "/etc/walrock/pipeline.yaml" "--listen" ":8181" "--shard" (printf "%d/%d" $index $count)) .Values.args | toJson }}
          env: {{ toJson .Values.env }}
          {{- with .Values.envSecrets }}
          envFrom:
            {{- range . }}
            - secretRef: {name: {{ quote . }}}
            {{- end }}
          {{- end }}
          ports:
            - {name: http, containerPort: 8181}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: pipeline, mountPath: /etc/walrock, readOnly: true}
            - {name: temp, mountPath: /tmp}
            {{- range $i, $secret := .Values.fileSecrets }}
            - {name: secret-{{ $i }}, mountPath: "/run/secrets/{{ $secret }}", readOnly: true}
            {{- end }}
      volumes:
        - name: pipeline
          configMap: {name: {{ include "walrock.name" . }}}
        - name: temp
          emptyDir: {sizeLimit: {{ quote .Values.tempSize }}}
        {{- range $i, $secret := .Values.fileSecrets }}
        - name: secret-{{ $i }}
          secret: {secretName: {{ quote $secret }}}
        {{- end }}
{{- if .Values.standby }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  # A database that is down makes both pods unready, and must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- $labels | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
