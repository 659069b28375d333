# Restores the last index, indexes what is new, and publishes it as the job speedread-index's artifact.
# docs/pipeline.md shows how to include it.
spec:
  inputs:
    repository:
      description: The git address of speedread, for its scripts.
    ref:
      description: Its tag.
    archive:
      description: The address of a release's .tar.gz. Without it, cargo builds the command once.
      default: ""
    image:
      description: Needs git and curl; without an archive, cargo too.
      default: rust:1
    stage:
      default: test
    shards:
      description: Above 1, that many jobs index at once and a last job joins their shards.
      type: number
      default: 1
---
.speedread:
  image: $[[ inputs.image ]]
  stage: $[[ inputs.stage ]]
  variables:
    SPEEDREAD_REPOSITORY: $[[ inputs.repository ]]
    SPEEDREAD_REF: $[[ inputs.ref ]]
    SPEEDREAD_ARCHIVE: $[[ inputs.archive ]]
    SPEEDREAD_SHARDS: $[[ inputs.shards ]]
  cache:
    - key: speedread-command-$SPEEDREAD_REF
      paths: [.speedread-command]
    - key: speedread-index
      paths: [.speedread-ci/index.speedread]
      policy: $SPEEDREAD_CACHE_POLICY
  before_script:
    - tools=$(mktemp -d)
    - git clone --quiet --depth 1 --branch "$SPEEDREAD_REF" -- "$SPEEDREAD_REPOSITORY" "$tools"
    - sh "$tools/ci/pipeline/install" .speedread-command "$SPEEDREAD_ARCHIVE"
    - export PATH="$PWD/.speedread-command/bin:$PATH"

speedread-shard:
  extends: .speedread
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $SPEEDREAD_SHARDS != "1"
  parallel: $[[ inputs.shards ]]
  variables:
    SPEEDREAD_CACHE_POLICY: pull
  script:
    - sh "$tools/ci/pipeline/index" .speedread-ci "$CI_NODE_INDEX/$CI_NODE_TOTAL"
  artifacts:
    paths: [.speedread-ci/shard-*.speedread]
    access: developer
    expire_in: 1 day

speedread-index:
  extends: .speedread
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  needs:
    - job: speedread-shard
      optional: true
  variables:
    SPEEDREAD_CACHE_POLICY: pull-push
  script:
    - sh "$tools/ci/pipeline/index" .speedread-ci
  artifacts:
    paths: [.speedread-ci/index.speedread]
    # An index reveals much of the source, which a guest may not read.
    access: developer
    expire_in: 1 week
