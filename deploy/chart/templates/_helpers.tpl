{{/* The name always has "walrock" in it, since the alerts find their jobs by that. */}}
{{- define "walrock.name" -}}
{{ ternary .Release.Name (printf "walrock-%s" .Release.Name) (contains "walrock" .Release.Name) | replace "." "-" }}
{{- end }}

{{- define "walrock.labels" -}}
app.kubernetes.io/name: walrock
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The pipeline file, if it is fit for a ConfigMap and a Deployment. */}}
{{- define "walrock.pipeline" -}}
{{- $text := required "Give the pipeline file: --set-file pipeline=pipeline.yaml" .Values.pipeline }}
{{- $file := fromYaml $text }}
{{- if not (and (kindIs "map" $file.source) (kindIs "map" $file.sink)) }}
  {{- fail "The pipeline file is not YAML with a source and a sink. Fix: walrock check says what is wrong with it" }}
{{- end }}
{{- range $block := list "source" "sink" }}
  {{- range $key, $value := get $file $block }}
    {{- $literal := regexReplaceAll `\$\{(env|file):[^}]*\}` (toString $value) "" }}
    {{- $secret := and (hasSuffix "password" (lower $key)) (not (kindIs "invalid" $value)) $literal }}
    {{- if or $secret (regexMatch `(?i)password=[^&]|//[^/?@:]*:[^?]+@` $literal) }}
      {{- fail (printf "%s.%s holds a password, which a ConfigMap would show. Fix: write ${env:NAME}, and name its Secret in envSecrets" $block $key) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if eq (get $file.source "scan.startup.mode" | toString | lower) "snapshot" }}
  {{- fail "With scan.startup.mode: snapshot walrock ends, and a Deployment would start it again for ever. Fix: run it as a Job" }}
{{- end }}
{{- $text }}
{{- end }}
