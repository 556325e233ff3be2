FROM --platform=$BUILDPLATFORM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/walrock ./cmd/walrock \
 && deploy/notices.sh >/out/THIRD_PARTY_NOTICES \
 && install -d -m 1777 /out/root/tmp

# The binary has its own time zones, and needs only certificate authorities and a place for temporary files.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/root/ /
COPY --from=build /out/walrock /usr/local/bin/
COPY --from=build /src/LICENSE /out/THIRD_PARTY_NOTICES /usr/share/doc/walrock/
USER 65532:65532
EXPOSE 8181
ENTRYPOINT ["/usr/local/bin/walrock"]
CMD ["run", "/etc/walrock/pipeline.yaml", "--listen", ":8181"]
