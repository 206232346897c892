# The `sanitize` and `fuzz` commands of ./dev. Each sanitizer has a build of its own.
# shellcheck shell=bash disable=SC2154

export LSAN_OPTIONS=suppressions=$checkout/scripts/known_leaks.txt:print_suppressions=0

# sanitize PRESET [PYTEST_ARGUMENT…]
sanitize() {
  local folder=$build-$1
  exclusively "$folder.lock" build_targets "$1" "$folder" all
  # Reports go to files: a worker has no standard error, and its crash only skips a picture.
  local reports=$folder/reports
  rm -rf "$reports" && mkdir "$reports"
  export ASAN_OPTIONS=log_path=$reports/report UBSAN_OPTIONS=log_path=$reports/report
  # The libraries are not instrumented, so their own locking cannot be seen.
  export TSAN_OPTIONS=log_path=$reports/report:ignore_noninstrumented_modules=1
  local status=0
  ctest --test-dir "$folder" --output-on-failure || status=$?
  # Those left out run only the Python module or the installer, which are not instrumented.
  PATH=$folder/bin:$PATH python -m pytest --ignore=tests/test_{python,python_data,vector_index,cluster,install}.py \
    "${@:2}" || status=$?
  cat "$reports"/* 2>/dev/null && fail "the sanitizer reported the faults above"
  return "$status"
}

# fuzz SECONDS_EACH
fuzz() {
  local folder=$build-address name
  exclusively "$folder.lock" build_targets address "$folder" {text,index,labeller,jpeg,model}_fuzzer
  mkdir -p "$folder"/corpus/{text,index,labeller,jpeg,model}
  printf 'file:///a%%FF.mp4#t=1:30,95&xywh=0,0,8,8' >"$folder/corpus/text/address"
  printf '2024-05-01 12:30' >"$folder/corpus/text/date"
  cp "$checkout"/tests/stored/*/*.labeller "$folder/corpus/labeller"
  python "$checkout/tests/fuzz/jpeg_seeds.py" "$folder/corpus/jpeg"
  export FUZZ_MODELS=$folder/models QUADRAT_MODELS=/dev/null  # so that nothing is prepared
  python "$checkout/tests/fuzz/model_seeds.py" "$FUZZ_MODELS" "$folder/corpus/model"
  for name in text index labeller jpeg model; do
    TMPDIR=$folder "$folder/bin/${name}_fuzzer" "$folder/corpus/$name" -max_total_time="$1" \
      -artifact_prefix="$folder/" -verbosity=0 -print_funcs=0 -print_final_stats=1
  done
}
