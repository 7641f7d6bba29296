#!/bin/sh
# Install a wheel or a git URL in a new environment, and run the main job from another folder.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${PYTHON:-python3}" -m venv "$scratch/env"
"$scratch/env/bin/pip" install --quiet --disable-pip-version-check "$1"
cd "$scratch"
unset PYTHONPATH
export PATH="$scratch/env/bin:$PATH" HARMONIZE_CACHE="$scratch/cache"

package=$(python -c 'import harmonize; print(harmonize.__path__[0])')
sample="$package/bundled/experiments/sample"
test -f "$package/py.typed"
harmonize --version
harmonize rules test
harmonize detect "$sample" --html report.html >/dev/null
grep -q '<svg' report.html
harmonize suggest "$sample/UD_Synthetic-North" "$sample/UD_Synthetic-South" -o rules.yaml >/dev/null
harmonize convert --rules rules.yaml --rules zh_clf.yaml "$sample/UD_Synthetic-North" -o converted >/dev/null
harmonize experiment demo >results.txt 2>progress.txt || { cat progress.txt; exit 1; }
grep -q helped results.txt
echo "The installed package works."
