name: speedread index
description: Restores the last index, indexes what is new, and publishes the artifact speedread-index

inputs:
  archive:
    description: The address of a release's .tar.gz for this runner. Without it, cargo builds the command once.
    default: ""
  shard:
    description: I/N, for one job of a matrix. It publishes speedread-shard-I.
    default: ""
  merge:
    description: true for the job after a matrix, which joins the shards.
    default: "false"
  retention-days:
    description: How long the index of each push is kept. A shard is kept for one day.
    default: "7"

runs:
  using: composite
  steps:
    - id: names
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        SHARD: ${{ inputs.shard }}
      run: |
        cd "$GITHUB_ACTION_PATH/../.."
        source=$({ echo "$ARCHIVE"; find Cargo.lock build.rs src store -type f | sort | xargs cat; } | git hash-object --stdin)
        echo "source=$source" >> "$GITHUB_OUTPUT"
        echo "file=${SHARD:+shard-}${SHARD%%/*}" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/speedread/bin" >> "$GITHUB_PATH"

    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/speedread
        key: speedread-command-${{ runner.os }}-${{ runner.arch }}-${{ steps.names.outputs.source }}

    - shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
      run: sh "$GITHUB_ACTION_PATH/../pipeline/install" "$RUNNER_TEMP/speedread" "$ARCHIVE"

    - if: inputs.merge != 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/speedread-ci/index.speedread
        key: speedread-index-${{ github.sha }}
        restore-keys: speedread-index-

    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v4
      with:
        pattern: speedread-shard-*
        merge-multiple: true
        path: ${{ runner.temp }}/speedread-ci

    - shell: bash
      env:
        SHARD: ${{ inputs.shard }}
      run: sh "$GITHUB_ACTION_PATH/../pipeline/index" "$RUNNER_TEMP/speedread-ci" "$SHARD"

    - if: inputs.shard == ''
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/speedread-ci/index.speedread
        key: speedread-index-${{ github.sha }}

    - uses: actions/upload-artifact@v4
      with:
        name: speedread-${{ steps.names.outputs.file || 'index' }}
        path: ${{ runner.temp }}/speedread-ci/${{ steps.names.outputs.file || 'index' }}.speedread
        compression-level: 0
        if-no-files-found: error
        overwrite: true
        retention-days: ${{ inputs.shard == '' && inputs.retention-days || 1 }}
