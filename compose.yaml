# A real one-node StarRocks for the end-to-end tests:
#
#   docker compose up --wait
#   WALROCK_STARROCKS='mysql://root@127.0.0.1:9030?http=127.0.0.1:8030' make e2e
services:
  starrocks:
    image: starrocks/allin1-ubuntu:${STARROCKS_VERSION:-3.5-latest}
    ports: # Loopback only: root has no password.
      - 127.0.0.1:9030:9030 # SQL
      - 127.0.0.1:8030:8030 # Front end, HTTP
      - 127.0.0.1:8040:8040 # Back end, where loads are redirected
    healthcheck:
      test: [CMD-SHELL, "curl -fs http://127.0.0.1:8030/api/health | grep -q '\"online_backend_num\":1'"]
      interval: 5s
      retries: 60
