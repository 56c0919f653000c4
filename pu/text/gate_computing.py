"""The vocabulary of computing in Latin letters, which prompts in English and in Chinese share."""

# Technical wherever they stand.
TECHNICAL = """
    api sdk cli gui ui ux ide url uri http https tcp udp dns ssl tls ssh ftp smtp vpn cdn cors csrf xss jwt oauth sso
    json yaml yml toml xml csv tsv html css scss svg png jpg jpeg pdf markdown latex regex regexp utf ascii unicode
    uuid sql nosql orm crud graphql grpc rpc websocket webhook endpoint middleware backend frontend microservice
    localhost javascript typescript js ts jsx tsx golang kotlin scala haskell elixir erlang clojure ocaml lua perl php
    csharp cpp dotnet matlab fortran cobol zig wasm bash zsh powershell awk sed grep curl wget jq rsync chmod chown
    sudo ls mkdir rm cp mv xargs tmux vim neovim emacs vscode xcode intellij pycharm jupyter git github gitlab npm npx
    pnpm pip conda venv virtualenv uv maven gradle cmake makefile gcc clang llvm gdb valgrind rustc clippy webpack
    vite esbuild babel eslint mypy ruff pytest junit vitest jest cypress selenium vue svelte angular nextjs nuxt
    nodejs deno redux jquery tailwind django fastapi laravel symfony hibernate swiftui uikit jetpack numpy scipy
    matplotlib sklearn pytorch tensorflow keras cuda pydantic sqlalchemy asyncio tokio serde prisma docker dockerfile
    kubernetes kubectl k8s terraform ansible jenkins nginx systemd systemctl cron crontab aws gcp ec2 s3 iam vpc
    vercel cloudflare redis postgres postgresql mysql sqlite mongodb mongo elasticsearch rabbitmq memcached grafana
    prometheus linux ubuntu debian macos ios wsl unix cpu gpu ssd ci repo repository monorepo codebase changelog
    readme lockfile gitignore rebase refactor debug debugger lint linter compile compiler transpile linker runtime
    segfault segmentation traceback stacktrace stack_trace stdout stderr stdin async await mutex semaphore deadlock
    race_condition coroutine goroutine callback boolean bool int integer enum struct tuple dict hashmap array iterator
    recursion recursive constructor destructor subclass superclass namespace docstring decorator lambda nullable null
    nan undefined const var def func fn println printf malloc typedef param parameter kwargs args config env schema
    database db query queries subquery varchar serialize deserialize serializer parse parser tokenizer lexer syntax
    algorithm idempotent hardcode deprecate deploy deployment rollback hotfix plugin bytecode byte timestamp timeout
    latency throughput concurrency concurrent mutable immutable dataframe dataset tensor embedding hyperparameter
    overfit groupby vlookup xlookup spreadsheet pivot_table div flexbox dropdown navbar sidebar tooltip checkbox modal
    viewport dom favicon auth authentication login logout signup firewall subnet proxy daemon kernel firmware
    directory directories filename filesystem symlink subprocess sha checksum encrypt decrypt heapsort quicksort
    mergesort pull_request merge_conflict unit_test integration_test test_suite test_case edge_case memory_leak
    force_push source_code dead_code this_code the_code my_code this_function the_function my_function error_message
    exit_code command_line binary_search linked_list time_complexity health_check life_cycle font_family child_process
    parent_process parent_class child_class base_class type_hint permission_denied core_dumped dependency_injection
    load_balancer foreign_key primary_key dark_mode stub getter setter monospace abstraction pagination paginate
    localstorage codegen boilerplate linting semver nullptr bitwise hex cache variable cherry_pick shader arduino jvm
    jdk bluetooth usb wifi memoize debounce enqueue dequeue preprocessor typecheck autocomplete formatter bundler
    polyfill minify sharding replica tcpdump iptables homebrew apt_get devtools stylesheet textarea iframe hostname
    keybinding emulator simulator testcase monad enumerable iterable substring concatenate whitespace newline
    backslash semicolon dedupe deduplicate upsert nonzero errno enoent readonly a_function a_script this_error
    same_error this_file this_script this_test the_tests the_logs try_except try_catch zombie_process off_by_one
    status_code return_value foo opengl vulkan godot numba polars dbt bigquery dynamodb firebase supabase openapi
    swagger protobuf storybook heroku vm ip rate_limit backoff date_picker magic_number the_build early_return
    runtime_error
"""

# At home in talk about programs, and in life too: evidence only in company, and never against other evidence.
SHOP = """
    code function method class object instance module package library framework component hook prop state type
    interface generic trait pointer reference string char float double number value key field column row table index
    list map set queue stack heap tree graph node edge leaf root vector matrix buffer stream pipe socket port host
    server client service worker job task thread process pool lock memory disk storage network request response header
    body payload status route router path file folder script program app application project build test spec mock
    fixture assert coverage bug error exception warning crash fail failure pass fix patch diff commit branch branches
    merge push pull fetch clone fork checkout stash squash amend revert undo redo reset tag release version bump
    upgrade downgrade update install uninstall reinstall dependency dependencies import export include require run
    rerun execute call invoke return throw catch raise handle handler loop iterate condition statement expression
    operator argument flag option setting default constant keyword yield closure scope global local static dynamic
    public private abstract inherit override implement implementation extend wrap wrapper helper util extract inline
    rename remove delete add insert append replace move copy paste create drop change edit modify tweak adjust split
    join filter reduce select group order limit offset validate validation verify check review inspect trace profile
    benchmark optimize optimise speed slow fast faster quick performance leak hang freeze stuck block blocked restart
    reboot reload refresh render load save read write print log logging logger output input result data record entry
    item element attribute property label button form page screen window tab menu icon image layout style theme font
    color colour blue red green grey gray black white margin padding border width height size bigger smaller larger
    large small big long short wide center centre align overlap overflow scroll click hover focus flicker spinner
    animation responsive mobile desktop browser chrome safari firefox windows mac android python java rust ruby swift
    dart c r react flutter rails spring flask express pandas spark kafka airflow helm cargo yarn brew unity excel
    azure container pod cluster bucket volume environment production prod staging dev main master origin remote
    upstream pipeline workflow migrate migration transaction session cookie token password user admin account
    permission access role secret certificate domain address email message event listener signal trigger schedule
    batch sync connect connection upload download send receive encode decode compress zip hash binary text line
    character space comment doc docs documentation template pattern match duplicate empty missing invalid valid unused
    stale legacy enable disable toggle support feature logic case step approach solution design architecture structure
    model train training loss epoch layer gradient prompt llm cell formula sheet chart plot terminal shell console
    command editor exit open close listen mount bind cast borrow allocate init setup configure clean cleanup clear
    typo indent break broke conflict resolve ticket id ids none true false unexpected expected found cannot unable
    denied refused unknown info warn recent safe unsafe apply nested unique random max min sum total average time
    times_out timed_out second minute ms mb gb level source target base core system platform machine device driver
    tool site website web search view controller context content resource metric monitor alert rate backup restore
    plan destroy accept reject skip ignore hide hidden visible display appear manual automatic parallel existing
    separate single multiple extra top bottom left side end name sort format count convert generate flaky pr todo boot
    reproduce implicit explicit declaration declare definition initialize instantiate register assign compute evaluate
    detect emit dispatch poll throttle retries fallback flush purge prune truncate normalize sanitize escape swap trim
    nest flatten chunk slice shift segment bracket parentheses quote comma prefix suffix length depth range bound
    boundary threshold capacity quota usage overhead bottleneck scale allocation garbage dialog popup banner footer
    toolbar panel widget carousel slider grid canvas cursor swipe drag resize sticky pixel gap spacing shadow opacity
    bold italic heading title link legend axis diagram screenshot preview placeholder keyboard mouse shortcut
    extension provider adapter factory singleton protocol packet handshake consumer producer publish subscribe
    artifact bundle runner registry manifest snapshot attach detach spawn kill terminate abort sequence slot entity
    relation constraint cascade aggregate macro compatible corrupt strict optional required redundant generated
    automate integrate integration customize summary histories dashboard skeleton picker exponential
"""

# Of file names.
SUFFIXES = """
    py js ts tsx jsx rs go java kt rb php c h cpp cs sh md json yaml yml toml xml html css sql txt csv log lock env ini
    conf vue swift
"""
