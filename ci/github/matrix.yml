# For a monorepo: copy to .github/workflows/speedread.yml, and replace OWNER.
name: speedread
on:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/speedread/ci/github@v0.1.0
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
  index:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/speedread/ci/github@v0.1.0
        with:
          merge: true
