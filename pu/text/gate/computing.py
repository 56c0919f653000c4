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
    undefined const var def func fn println printf malloc typedef param parameter kwargs args config env schema
    database db query queries subquery varchar serialize deserialize serializer parse parser tokenizer lexer syntax
    algorithm idempotent hardcode deprecate deploy deployment rollback hotfix plugin bytecode byte timestamp timeout
    latency throughput concurrency concurrent mutable immutable dataframe dataset tensor embedding hyperparameter
    overfit groupby vlookup xlookup spreadsheet pivot_table div flexbox dropdown navbar sidebar tooltip checkbox modal
    viewport favicon auth authentication login logout signup firewall subnet proxy daemon kernel firmware directory
    directories filename filesystem symlink subprocess sha checksum encrypt decrypt heapsort quicksort mergesort
    pull_request merge_conflict unit_test integration_test test_suite test_case edge_case memory_leak force_push
    source_code dead_code this_code the_code my_code this_function the_function my_function error_message exit_code
    command_line binary_search linked_list time_complexity health_check life_cycle font_family child_process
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
    runtime_error bgp ospf vlan dhcp nat mqtt i2c uart fpga verilog plc autocad solidworks blender figma photoshop
    powerpoint powerbi tableau salesforce jira wordpress shopify sumif countif zombie_processes cron_job batch_job
    background_job ci_job build_job multi_stage conditional_formatting date_format date_range child_component
    parent_component child_node parent_node child_element parent_element parent_directory feature_flag code_review
    use_case for_loop while_loop if_statement regular_expression machine_learning neural_network learning_rate
    data_type out_of_memory out_of_range command_not_found file_not_found connection_refused connection_reset
    access_denied no_such_file health_checks service_account security_group user_agent home_page home_directory
    landing_page dev_server hot_reload devops kubelet kustomize istio argocd pulumi cloudformation cloudwatch fargate
    eks gke ecs rds sqs sns podman haproxy traefik apache tomcat gunicorn uvicorn datadog splunk kibana logstash
    opentelemetry journalctl selinux centos fedora nixos openssl gpg saml ldap rbac acl cidr nfs zfs oom ssr dto mvc
    ast repl cname ttl etl olap cte ddl jdbc odbc clickhouse duckdb mariadb databricks hadoop pyspark seaborn ggplot
    dplyr tidyverse xgboost lightgbm huggingface langchain lstm cnn softmax backprop opencv ffmpeg imagemagick
    playwright puppeteer axios zod tsconfig rollup turbopack expo nestjs webgl webrtc cocoapods testflight apk adb
    nuget msbuild pyproject pylint rubocop rspec mockito lombok netlify bitbucket gitops submodule worktree reflog
    bisect blob varargs timezone utc typeof instanceof stringify stdlib cronjob configmap dotenv dotfile vba
"""

# Mostly heard over a program, a document or a machine, but never evidence against a personal word.
SHOP = """
    code function method object instance module library framework component hook prop type interface generic trait
    pointer reference string char float double column row index list map set queue stack heap graph node edge leaf
    root vector matrix buffer pipe socket port server client task thread process disk storage network request response
    header payload status route router path file folder script app build spec mock fixture assert coverage bug error
    exception warning fix patch diff commit branches merge fetch clone fork checkout stash squash amend revert undo
    redo reset tag version bump upgrade downgrade update install uninstall reinstall dependency dependencies import
    export include require rerun execute invoke throw handle handler loop iterate condition statement expression
    operator argument flag option setting default constant keyword yield closure scope global local static dynamic
    public private abstract inherit override implement implementation extend wrap wrapper helper util extract inline
    rename remove delete add insert append replace copy paste create edit modify tweak adjust filter reduce select
    offset validate validation verify inspect trace profile benchmark optimize optimise faster leak restart reboot
    reload refresh render load print log logging logger output input data item element attribute property label button
    form page tab menu icon image layout style theme font margin padding border width height size bigger smaller
    larger center centre align overlap overflow scroll click hover flicker spinner animation responsive mobile desktop
    browser chrome safari firefox windows mac android java rust dart c r react flutter rails flask express pandas
    spark kafka airflow helm cargo yarn brew unity excel azure container pod cluster bucket volume environment
    production prod staging dev main origin upstream pipeline workflow migrate migration transaction cookie token
    password user admin permission access domain listener signal batch sync connect upload download encode decode
    compress zip hash binary text comment doc docs documentation template duplicate invalid valid unused stale legacy
    enable disable toggle feature logic solution design architecture structure epoch layer gradient prompt llm formula
    chart plot terminal shell console command editor exit listen mount bind cast borrow allocate init setup configure
    cleanup typo indent conflict resolve id ids none true false info warn apply nested unique random max min sum
    times_out timed_out ms mb gb source platform machine device tool site website web search view controller context
    content resource metric monitor alert backup restore destroy skip ignore hidden visible display appear manual
    automatic parallel existing multiple extra sort format count convert generate flaky pr todo boot reproduce
    implicit explicit declaration declare definition initialize instantiate register assign compute evaluate detect
    emit dispatch poll throttle retries fallback flush purge prune truncate normalize sanitize escape swap trim nest
    flatten chunk slice shift segment bracket parentheses quote comma prefix suffix length depth range bound boundary
    threshold capacity quota usage overhead bottleneck scale allocation garbage dialog popup banner footer toolbar
    panel widget carousel slider grid canvas cursor swipe drag resize sticky pixel gap spacing shadow opacity bold
    italic heading title link legend axis diagram screenshot preview placeholder keyboard mouse shortcut extension
    adapter factory singleton protocol packet handshake consumer producer publish subscribe artifact bundle runner
    registry manifest snapshot attach detach spawn terminate abort sequence slot entity constraint cascade aggregate
    macro compatible corrupt strict optional required redundant generated automate integrate integration customize
    summary histories dashboard skeleton picker exponential offline online bar_chart histogram gridline pivot footnote
    paragraph bullet caption wording intro phrase digit decimal fraction percent equation integral derivative solve
    factor prime regression predictor coefficient variance converge residual outlier simulation voltage resistor
    capacitor circuit sensor motor servo relay solder pin gpio pcb amp volt mesh texture sprite vertex polygon extrude
    sketch audio codec bitrate resolution logo gateway ping ethernet printer pc blank garbled glitch lag jitter
    truncated misaligned inconsistent incorrect duplicates overwrite detected recognized supported launch compose ram
    bios naming indentation readable blur crop zoom rotate transparent background contrast attachment slicer lookup
    numeric cropping thumbnail software pop_up bot lock nan dom on_startup uppercase lowercase alphabetical ascending
    descending snippet verbose syntax tutorial indices delimiter separator overlay dropdown scrollbar radius underflow
    allocator deprecated workaround toolchain runtime linker symbol namespace descriptor intermittent intermittently
    silently manually automatically programmatically locally globally scrape highlight internals stall conditional
    configuration installation installer compilation execution iteration assertion serialization initialization
    optimization notification navigation selector identifier literal operand predicate inheritance polymorphism
    encapsulation hierarchy scheduler executor observer validator generator converter renderer loader resolver mapper
    linter profiler compiler reducer dispatcher interceptor decoder encoder tokenize inference classifier accuracy
    precision dimension coordinate vertical horizontal vertically horizontally alignment viewport wireframe mockup
    textbox caret glyph emoji gif mp3 mp4 docx xlsx workbook worksheet autofill hyperlink redirect refetch rerender
    hydration preload lazy_load readonly writable executable binaries sandbox hypervisor partition bandwidth subdomain
    ingress egress credential captcha checksum telemetry analytics heuristic bitmap raster playback equalizer waveform
    latency microcontroller breadboard bootloader stepper actuator torque nozzle filament collider rigidbody prefab
    quaternion theorem polynomial logarithm eigenvalue probability median percentile integer multiply subtract
    subtotal plural grammar punctuation headphones hdmi dongle touchpad clipboard taskbar popups cache subfolder
    configurable vulnerability exploit injection encryption authorization authorize authenticate cert privilege
    provision autoscale failover downtime uptime outage replicate replication rollout canary orchestrate reconcile
    drain healthcheck probe sidecar tenant webserver unmount reconnect unreachable unresponsive unauthorized forbidden
    malformed mismatch unhandled uncaught unresolved undeclared uninitialized unrecognized unreadable unsigned
    nondeterministic deterministic synchronous asynchronous persist persistent serial sequential incremental
    invalidate expiry preflight scaffold instrument teardown parametrize prefetch precompute recompute rebuild
    recompile redeploy reindex reorder reuse reusable rework restructure decouple consolidate modular unwrap unpack
    deref mutate mutation traverse traversal lifecycle accessor subroutine signature annotation annotate alias pragma
    directive shim semantic wildcard glob concat metadata cohort funnel churn revenue quarterly cumulative aggregation
    impute imputation categorical numerical timeseries scatter heatmap boxplot subplot tick quantile quartile skew bin
    bins pvalue centroid finetune checkpoint activation convolution transformer logits augmentation baseline unpivot
    transpose accordion breadcrumb toast snackbar avatar badge backdrop gutter breakpoint typography palette hue
    accessibility aria autofocus clickable draggable scrollable collapsible collapse flash pixelated clipped offscreen
    submit onboarding locale localization permalink slug sitemap seo homepage webpage subtitle watermark inbox spam
    sms otp wizard textfield keystroke hotkey keypress touchscreen changeset hunk tarball shebang argv verbosity
    runbook playbook wiki arithmetic algebraic exponent denominator numerator modulo scalar orthogonal invertible
    asymptote kb tb ghz mhz fps dpi px rgb hh mm ss yyyy dd cnc oscilloscope transistor diode 403 404 405 409 413 422
    429 502 503 504 compatibility citation not_permitted session_expired token_expired dry_run fall_back bail_out
    time_series deadline_exceeded division_by weighted_average moving_average rolling_average lightweight
    overengineered retention decomposition multiplication modulus increment decrement autosave unhide uncheck deselect
    resend refocus idiomatic maintainable performant robust pageview clickthrough conversion_rate hit_enter
    press_enter
"""

# As much at home in a life ("got the keys", "failed the test"): they only add to what a surer word has begun.
VAGUE = """
    key test pass fail failure break broke class move result plan time second minute memory window table driver
    account address role service application program project package train training model session support case step
    approach state character line call run drop change raise catch review check open close clean clear accept reject
    block blocked stuck freeze crash long short big small large slow fast quick left side end top bottom name number
    order group join body field tree spring master record message email limit loss space level target base core system
    return release schedule event connection ticket kill cell stream pool host worker branch pattern trigger safe
    unsafe single separate found unknown denied refused unable cannot missing empty split push pull save read write
    screen color colour blue red green grey gray black white performance focus receive send entry rate total average
    sheet provider relation recent expected unexpected secret certificate python ruby swift hang hide match value
    remote laptop slide computer camera frame sentence scene sample agent tone word draft corner shape position
    direction section piece product customer price amount unit zero hour noise light sound power speed wide quarter
    category region policy rule scheme box series sign cycle hole reverse backwards sales security blurry audit
    operation clock drift enter press cancel sent wheel arrow dot dash shade fade stretch jump bounce cap fill pad
    track measure combination interval duration frequency minimum maximum quantity profile_x channel media video clip
"""

# Of file names.
SUFFIXES = """
    py js ts tsx jsx rs go java kt rb php c h cpp cs sh md json yaml yml toml xml html css sql txt csv log lock env ini
    conf vue swift
"""
