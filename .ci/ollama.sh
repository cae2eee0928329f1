# Source this to serve SmolLM2-135M-Instruct with Ollama, on loopback, until the shell exits.
# Needs a Python with the extra "local", and either ollama or micromamba on the PATH.

ollama_dir=$(mktemp -d)
ollama_pid=

stop_ollama() {
    if [ -n "$ollama_pid" ]; then
        kill "$ollama_pid" 2>/dev/null || true
        wait "$ollama_pid" 2>/dev/null || true
    fi
    rm -rf "$ollama_dir"
}
trap stop_ollama EXIT

start_ollama() {
    local ollama port
    if ! ollama=$(command -v ollama); then
        if ! command -v micromamba >/dev/null; then
            echo "neither ollama nor micromamba is installed: the Ollama tests will be skipped"
            return 0
        fi
        micromamba create -q -y -p "$ollama_dir/env" -c conda-forge 'ollama=*=cpu*' || return
        ollama=$ollama_dir/env/bin/ollama
    fi

    python - "$ollama_dir/model" <<'PYTHON' || return
import shutil, sys
from pytest_erbench.models.providers.local.store import locate

shutil.copytree(locate("HuggingFaceTB/SmolLM2-135M-Instruct", print), sys.argv[1])
PYTHON
    cat >"$ollama_dir/Modelfile" <<'MODELFILE'
FROM ./model
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
# Its threads spin while they wait, which stalls it on a busy machine.
PARAMETER num_thread 1
MODELFILE

    port=$(python -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    # A home of its own keeps it apart from any Ollama that the developer runs.
    local run=(env HOME="$ollama_dir" OLLAMA_MODELS="$ollama_dir/models"
        OLLAMA_HOST="127.0.0.1:$port" OLLAMA_NO_CLOUD=1 "$ollama")
    "${run[@]}" serve >"$ollama_dir/log" 2>&1 &
    ollama_pid=$!
    for _ in $(seq 120); do
        "${run[@]}" list >/dev/null 2>&1 && break
        sleep 0.5
    done
    if ! "${run[@]}" create smollm2:135m -f "$ollama_dir/Modelfile" >>"$ollama_dir/log" 2>&1; then
        tail -n 30 "$ollama_dir/log" >&2
        return 1
    fi
    export ERBENCH_TEST_OLLAMA_URL="http://127.0.0.1:$port/v1"
}
start_ollama
