PKGS ?= ./...
GOLANGCI_LINT = go tool -modfile=tools/go.mod golangci-lint

ifeq ($(CI),true)
export DECANT_TEST_REQUIRE = 1
endif

# gold links the tests that hold DuckDB in half the time.
TEST_LINKER = $(if $(shell command -v ld.gold),-ldflags=-extldflags=-fuse-ld=gold)

.PHONY: build docs dist platforms test soak lint bench help

build: ## Build bin/decant
	go build -o bin/decant ./cmd/decant

docs: build ## Write the command reference and the schema of job files anew
	bin/decant help --format markdown >docs/commands.md
	bin/decant job-schema >docs/decant.schema.json

dist: ## Build an archive and a .deb in dist/; VERSION names them
	scripts/dist

platforms: ## Build without cgo for Linux, macOS and Windows; ARGS may name some, as in windows/amd64
	scripts/check-platforms $(ARGS)

test: ## Run the tests on throwaway servers, and leave go vet to lint; PKGS and ARGS go to go test
	scripts/servers run go test -count=1 -vet=off $(TEST_LINKER) -timeout 40m $(ARGS) $(PKGS)

soak: ## Kill, cut off and resume 200 copies; ARGS may give another -seed or -rounds
	scripts/servers run go test -count=1 -timeout 2h -v ./test/crash -rounds 200 $(ARGS)

lint: ## Run golangci-lint and go vet on PKGS (by default examples/ too), shellcheck and TypeScript on the scripts, and javac on the Java
	$(GOLANGCI_LINT) run $(PKGS)
	go vet $(PKGS)
ifeq ($(PKGS),./...)
	lint=$$(go tool -n -modfile=tools/go.mod golangci-lint) && cd examples && "$$lint" run ./... && go vet ./...
endif
	scripts/check-shell
	scripts/check-js
	scripts/check-java

bench: build ## Time decant beside its peers; ARGS go to ./bench, SERVERS=DIR reuses running servers
ifdef SERVERS
	. $(abspath $(SERVERS))/env && go run ./bench $(ARGS)
else
	scripts/servers --bench run go run ./bench $(ARGS)
endif

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "%-9s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
