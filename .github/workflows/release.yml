# Publishes the archives, and an image for amd64 and arm64. CONTRIBUTING.md lists the variables that it needs.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  build:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the crate's version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid | sed 's/.*[#@]//')"
      - name: Install the arm64 toolchain
        run: |
          apt-get update
          apt-get install -y gcc-aarch64-linux-gnu libc6-dev-arm64-cross
          rustup target add aarch64-unknown-linux-gnu
      - run: .ci/release
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: target/archives

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: archives
          path: archives
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ${{ vars.REGISTRY }}
          username: ${{ secrets.REGISTRY_USERNAME || github.actor }}
          password: ${{ secrets.REGISTRY_PASSWORD || github.token }}
      # Each archive's binary replaces the Dockerfile's build stage, so nothing is compiled under emulation.
      - name: Publish the image
        env:
          IMAGE: ${{ vars.REGISTRY }}/${{ vars.IMAGE }}
        run: |
          tag=$IMAGE:${GITHUB_REF_NAME#v}
          for arch in amd64 arm64; do
            mkdir -p "$RUNNER_TEMP/$arch/build"
            tar -xzf archives/*-"$arch".tar.gz -C "$RUNNER_TEMP/$arch/build" --strip-components 1
            docker buildx build --platform "linux/$arch" --build-context "build=$RUNNER_TEMP/$arch" --tag "$tag-$arch" --push .
          done
          docker buildx imagetools create --tag "$tag" --tag "$IMAGE:latest" "$tag-amd64" "$tag-arm64"
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" archives/* --notes "See CHANGELOG.md for what is new, and for the upgrade steps."
