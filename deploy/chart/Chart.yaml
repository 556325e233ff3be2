apiVersion: v2
name: walrock
description: Keeps StarRocks tables equal to PostgreSQL tables
type: application
version: 0.1.0
kubeVersion: ">=1.27.0-0"
