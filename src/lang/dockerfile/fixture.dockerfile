ARG VERSION=1.22

# Compiles the shop.
FROM --platform=$BUILDPLATFORM golang:${VERSION} AS build
ARG TARGETOS
RUN python3 -c "\
from os import path"
RUN <<EOF
from here on
EOF

from build as test
RUN go test ./...

FROM scratch
COPY --from=build /shop /shop
