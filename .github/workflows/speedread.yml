# This repository's own index. Another project names the action as OWNER/speedread/ci/github@TAG.
name: speedread
on:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  index:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./ci/github
