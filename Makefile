# Every target works alone on a machine with Node, npm and make, or with Bun.
BUN_VERSION := 1.5.0

# The pinned Bun is installed from npm, unless it is the one on the PATH.
ifeq ($(shell bun --version 2>/dev/null),$(BUN_VERSION))
BUN := bun
else
BUN := $(CURDIR)/.tools/node_modules/.bin/bun
BUN_INSTALLED := .tools/bun-$(BUN_VERSION)
export PATH := $(CURDIR)/.tools/node_modules/.bin:$(PATH)
endif

INSTALLED := node_modules/.installed
BINARY := dist/sitemap-scout

.PHONY: build test demo check format scanner extractor docs fuzz bench clean release integration package-check soak soak-large conformance

build: $(BINARY)

$(BINARY): $(INSTALLED) scripts/build.ts $(shell find src -type f)
	$(BUN) scripts/build.ts $@

# More processes than a small machine has cores, since many tests wait for a slow site.
TEST_PROCESSES ?= 3
test: $(BINARY)
	$(BUN) test --timeout 60000 --parallel=$(TEST_PROCESSES) --no-isolate

demo: $(BINARY)
	@$(BUN) scripts/demo.ts

check: $(INSTALLED)
	$(BUN) --bun run biome ci --error-on-warnings .
	$(BUN) --bun run tsc -p .
	$(BUN) scripts/build-scanner.ts --check
	$(BUN) scripts/docs/generate.ts --check

format: $(INSTALLED)
	$(BUN) --bun run biome check --write .

scanner: $(INSTALLED)
	$(BUN) scripts/build-scanner.ts

# PAGES is a folder of labelled pages, laid out as the script says.
extractor: $(INSTALLED)
	$(BUN) scripts/extractor/fit.ts $(PAGES)

docs: $(INSTALLED)
	$(BUN) scripts/docs/generate.ts

FUZZ_SECONDS ?= 180
fuzz: $(BINARY)
	FUZZ_SECONDS=$(FUZZ_SECONDS) $(BUN) test --timeout 86400000 test/sitemaps/properties.test.ts test/changes/properties.test.ts \
		test/content/tree.test.ts test/content/commonmark.test.ts test/outages/model.test.ts

# Needs Linux, Node, curl, gzip, wget, wget2 and chromium. PARTS chooses some of it, like PARTS="parsers start".
bench: $(BINARY) bench/node_modules/.installed
	@$(BUN) bench/run.ts $(PARTS)

release: $(INSTALLED) scripts/release/node_modules/.installed
	rm -rf dist/release
	$(BUN) scripts/release/release.ts dist/release

# Needs redis-server, openssl, hugo, mkdocs and chromium. The first run tries the build that other platforms get.
integration: $(BINARY) integration/node_modules/.installed
	$(BUN) scripts/build.ts --no-aot $(BINARY)-jit
	cd integration && SCOUT=../$(BINARY)-jit $(BUN) test --timeout 120000 ./binary.test.ts
	cd integration && $(BUN) test --timeout 120000 ./binary.test.ts ./browser.test.ts ./containment.test.ts ./changes.test.ts ./crawlee.test.ts ./generators.test.ts ./redis.test.ts

# Needs Node, git, openssl and ps.
package-check: $(INSTALLED)
	cd integration && $(BUN) test --timeout 300000 ./package.test.ts

# These folders have packages of their own, so that the other targets need not install them.
%/node_modules/.installed: %/package.json %/bun.lock $(BUN_INSTALLED)
	cd $* && $(BUN) install --frozen-lockfile --ignore-scripts
	@touch $@

# Needs Linux and nginx.
soak: $(BINARY)
	$(BUN) soak/replicas.ts

soak-large: $(BINARY)
	$(BUN) soak/large.ts

conformance: $(BINARY) conformance/node_modules/.installed
	$(BUN) conformance/run.ts

clean:
	rm -rf dist

$(INSTALLED): package.json bun.lock $(BUN_INSTALLED)
	$(BUN) install --frozen-lockfile
	@touch $@

.tools/bun-$(BUN_VERSION):
	rm -rf .tools
	npm install --prefix .tools --ignore-scripts --no-save --no-package-lock --no-audit --no-fund --loglevel=error bun@$(BUN_VERSION)
	node .tools/node_modules/bun/install.js
	@touch $@
