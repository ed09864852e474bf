infra/kubernetes:
  description: Kubernetes manifests, pod scheduling, probes and resource limits
  vocabulary: kubernetes k8s pod deployment kubectl helm ingress namespace probe replica
  pattern: kubernetes|k8s|\bpods?\b|helm
  body: 'Set requests and limits on every container. A readiness probe gates traffic; a liveness probe restarts.


    ## Rollouts


    Use rolling updates and keep two replicas at least. Check events with kubectl describe before guessing.'
  prompts:
  - the pod is stuck in CrashLoopBackOff
  - write a helm chart for the worker
  - our containers keep getting evicted from the cluster nodes
  - traffic reaches new instances before they're ready during a rollout
  - scale the api to five replicas
  - how do I expose this service through the ingress
infra/docker:
  description: writing Dockerfiles and keeping container images small
  vocabulary: docker dockerfile image layer container compose multistage base entrypoint
  pattern: docker|container
  body: Use a multi-stage build and a pinned slim base. Copy the dependency manifest before the source so layers cache. Run as a non-root user.
  prompts:
  - the image is 2 GB, slim it down
  - containerize this app
  - every build reinstalls all packages even when only one source file changed
  - write a compose file with redis and the web app
  - it runs as root inside the container, change that
  - which base should I start FROM
infra/terraform:
  description: 'infrastructure as code with Terraform: modules, state and plans'
  vocabulary: terraform tfstate plan apply module provider resource drift import hcl
  pattern: terraform|\.tf\b
  body: 'Never apply without reading the plan. State lives in the remote backend with locking.


    ## Drift


    Import resources made by hand rather than recreating them.'
  prompts:
  - the plan wants to destroy the database, why
  - someone made a bucket in the console and now our code doesn't know about it
  - create a module for the vpc
  - the state file is locked
  - define the new queue and its permissions as code
  - upgrade the aws provider in our hcl
infra/dns:
  description: DNS records, domains and TLS certificates
  vocabulary: dns domain cname record ttl nameserver certificate tls https letsencrypt
  body: Lower the TTL a day before a move. Certificates renew automatically; alert at 14 days left.
  prompts:
  - point shop.example.com at the new load balancer
  - browsers say our site is not secure since this morning
  - the cert expires next week
  - the new subdomain doesn't resolve for some people
  - add an MX record
  - set up https for the staging host
infra/cost:
  description: keeping the cloud bill under control
  vocabulary: cost bill spend budget savings reserved idle rightsizing finops
  pattern: \bcosts?\b|billing alert
  body: Tag every resource with an owner. Look for idle instances, unattached disks and cross-zone traffic first.
  prompts:
  - aws charged us twice as much as last month
  - where is all the money going in gcp
  - are we paying for machines nobody uses
  - should we buy reserved instances
  - finance wants hosting to be 20% cheaper
infra/backups:
  description: Backups and restore drills for stateful systems
  vocabulary: backup restore snapshot retention recovery rpo rto point-in-time
  pattern: backup|restore
  body: A backup that has never been restored does not count. Keep one copy in another region. Retain dailies for 30 days.
  prompts:
  - if the disk died tonight how much would we lose
  - schedule nightly dumps of the database
  - get the customers table back to how it was yesterday at noon
  - how long do we keep snapshots
  - prove that we can actually recover from the copies we make
infra:
  description: cloud infrastructure and how we operate it
  vocabulary: infrastructure cloud aws server provisioning hosting network operations
  body: All environments are built from code. Nothing is changed by hand in production.
  prompts:
  - give me an overview of our hosting setup
  - provision a new environment in the cloud
  - which aws account do the servers live in
observe/logging:
  description: structured logging conventions, levels and correlation ids
  vocabulary: log logging logger level structured json correlation trace-id verbose
  pattern: \blog(s|ging)?\b
  body: Log JSON with a request id. INFO for business events, DEBUG for detail. Never log personal data.
  prompts:
  - replace these print statements with something proper
  - I can't follow one request across the services' output
  - should this be a warning or info
  - the logs are too noisy to read
  - add the user id to every line we emit
observe/alerts:
  description: metrics, dashboards, SLOs and alert rules
  vocabulary: prometheus grafana metric alert slo dashboard counter histogram monitoring
  pattern: monitor|alert|grafana
  body: Alert on symptoms that users feel. Every alert links to a runbook. Keep label cardinality low.
  prompts:
  - we only find out it's broken when customers tell us
  - add a counter for failed payments
  - build a grafana board for the queue
  - define an availability target for the api
  - notify us when latency stays above a second
backend/caching:
  description: 'cache design: keys, expiry and invalidation'
  vocabulary: cache redis ttl invalidate stale memoize evict cdn
  pattern: cach(e|ing)
  body: Every entry has a TTL. Invalidate on write. Guard against stampedes with a lock or jitter.
  prompts:
  - users still see the old price after it's updated
  - put redis in front of this lookup
  - we compute the same result thousands of times a minute, keep it around
  - how long should these entries live before expiring
  - when the key expires everything hits the database at once
backend/queues:
  description: background jobs and message queues, retries and idempotency
  vocabulary: queue job worker celery sidekiq retry idempotent dead-letter consumer kafka
  pattern: queue|worker|celery
  body: Jobs must be idempotent. Retry with backoff, then park in the dead-letter queue. Pass ids, not objects.
  prompts:
  - move the pdf generation out of the request so the user doesn't wait
  - the same message got processed twice
  - failed jobs just vanish
  - add a celery task for the welcome mail
  - the consumer is lagging behind by hours
backend/concurrency:
  description: threads, locks and async code without races
  vocabulary: concurrency thread lock mutex race deadlock async await atomic goroutine
  pattern: deadlock|race.?condition|thread
  body: Prefer message passing to shared state. Take locks in one order. Never block the event loop.
  prompts:
  - two requests at the same moment both get the last ticket
  - the counter is sometimes off when several workers update it
  - is this map safe to use from many goroutines
  - both processes wait on each other forever
  - convert this to async without blocking the loop
backend/time:
  description: dates, time zones and daylight saving
  vocabulary: date time timezone utc dst timestamp iso8601 offset naive datetime
  pattern: time.?zone|\butc\b
  body: Store UTC, convert at the edge. Never use naive datetimes. Test across a daylight saving change.
  prompts:
  - the reminder arrived an hour late after the clocks changed
  - users in sydney see yesterday's date
  - should I store local time or utc
  - the daily report cuts off at the wrong midnight
  - comparing these two datetimes raises an error about offsets
backend/money:
  description: 'handling money: currencies, rounding and ledgers'
  vocabulary: money currency decimal cents rounding ledger amount tax exchange
  body: Amounts are integers in minor units with a currency code. Never use floats. Round once, half to even.
  prompts:
  - the invoice total is off by a penny
  - prices are stored as floats, is that bad
  - add support for yen and euros
  - split 100 dollars between three people without losing anything
  - how should VAT be computed per line
backend/payments:
  description: Stripe integration, checkout, refunds and subscription webhooks
  vocabulary: stripe payment checkout refund charge subscription card webhook dispute
  pattern: stripe|refund|payment
  body: Use idempotency keys for charges. Trust the webhook, not the redirect. Card data never touches our servers.
  prompts:
  - a customer was charged twice
  - let people upgrade their plan mid-month
  - handle declined cards at renewal
  - issue partial refunds from the admin
  - they paid but their account still says free
backend/ratelimit:
  description: rate limiting and abuse protection
  vocabulary: rate limit throttle quota 429 bucket burst abuse
  pattern: rate.?limit|throttl
  body: Limit per key with a token bucket. Answer 429 with Retry-After.
  prompts:
  - one client is hammering us with thousands of calls
  - cap free users at 100 requests an hour
  - bots are submitting the signup form nonstop
  - return 429 when they go over
backend/uploads:
  description: file uploads and object storage
  vocabulary: upload s3 bucket presigned multipart attachment blob mime storage
  pattern: upload
  body: Clients upload straight to the bucket with a presigned URL. Check type and size. Never trust the file name.
  prompts:
  - let users attach a pdf to their ticket
  - big videos time out when people send them to us
  - store the avatars in s3
  - generate a temporary download link for a private file
backend/search:
  description: full-text search, indexing and relevance
  vocabulary: search elasticsearch index analyzer relevance ranking synonym fuzzy query
  pattern: elasticsearch|full.?text
  body: Reindex behind an alias. Tune relevance against a fixed set of queries.
  prompts:
  - typing shoos should still find shoes
  - the best match shows up on page three
  - reindex the products without downtime
  - add autocomplete to the product finder
backend/email:
  description: sending transactional email and deliverability
  vocabulary: smtp sendgrid deliverability spf dkim bounce template unsubscribe transactional
  body: Send from a subdomain with SPF, DKIM and DMARC. Suppress bounced addresses.
  prompts:
  - our password reset messages land in spam
  - send a receipt after each order
  - gmail rejects what our server sends
  - handle bounces and unsubscribes
backend/flags:
  description: feature flags and gradual rollout
  vocabulary: flag toggle rollout canary launchdarkly percentage killswitch
  pattern: feature.?(flag|toggle)
  body: Every flag has an owner and a removal date. Default to off.
  prompts:
  - turn the new editor on for 5% of users
  - I want to merge this but keep it hidden until launch
  - remove the old toggles that are always on
  - we need to be able to switch this off instantly without deploying
backend/sql:
  description: writing efficient SQL queries and indexes
  vocabulary: sql query join index explain plan postgres select n+1
  pattern: \bsql\b|\bquery\b
  body: 'Read EXPLAIN ANALYZE before adding an index. Avoid SELECT *.


    ## Joins


    Filter early, and watch for fan-out that doubles sums.'
  prompts:
  - this select does a sequential scan over ten million rows
  - get the top three orders per customer
  - the join returns duplicates and the totals double
  - which index would help this where clause
backend/graphql:
  description: GraphQL schema and resolver conventions
  vocabulary: graphql resolver mutation dataloader apollo schema fragment
  pattern: graphql|resolver
  body: Batch with dataloaders. Mutations return a payload with user errors. Deprecate fields, never remove them.
  prompts:
  - add a mutation for archiving a project
  - each nested field triggers its own database call in apollo
  - deprecate this field in the graph
backend/realtime:
  description: websockets and live updates
  vocabulary: websocket realtime sse push reconnect heartbeat subscribe presence
  pattern: websocket
  body: Reconnect with backoff and resume from the last event id. Send heartbeats.
  prompts:
  - new messages should appear without refreshing
  - the connection drops after a minute of silence
  - show who else is viewing the document right now
  - stream progress to the browser as it happens
frontend/accessibility:
  description: 'accessible interfaces: keyboard, screen readers and contrast'
  vocabulary: accessibility a11y aria screen reader keyboard focus contrast wcag
  pattern: a11y|accessib|aria
  body: Use native elements first. Everything works by keyboard. Text contrast is 4.5 to 1 at least.
  prompts:
  - a blind customer can't finish checkout
  - you can't tab to the close button
  - voiceover just says button button button
  - does this page meet WCAG AA
  - focus escapes the dialog
frontend/i18n:
  description: translating the interface, plurals and locales
  vocabulary: i18n translation locale plural rtl gettext language message catalog
  pattern: i18n|translat|locali[sz]
  body: No user-facing string in code. Use ICU plurals. Never join translated fragments.
  prompts:
  - we're launching in germany and all the text is hardcoded english
  - it says 1 items
  - the layout needs to flip for arabic
  - extract the strings for the translators
frontend/state:
  description: React state management and hooks
  vocabulary: react state hook useEffect redux context rerender props store
  pattern: useEffect|redux|\bstate\b
  body: Keep state close to where it is used. Derive rather than sync. Server data belongs in the query cache.
  prompts:
  - the component renders in an endless loop
  - I'm passing this value down through six levels
  - should the cart live in context or a store
  - the effect sees an old value of the counter
frontend/forms:
  description: form validation and submission
  vocabulary: form validation field input submit zod required error message
  pattern: \bforms?\b
  body: Validate on blur and again on the server. Keep what the person typed when submission fails.
  prompts:
  - people can sign up with an empty name and a nonsense email
  - show what's wrong next to each field
  - double clicking sends the order twice
  - build a three step signup wizard that checks each step
frontend/seo:
  description: search engine optimisation for public pages
  vocabulary: seo meta sitemap canonical robots crawl opengraph ranking google
  pattern: \bseo\b|sitemap
  body: Each page has one title, a description and a canonical URL. Render content on the server.
  prompts:
  - google isn't listing our product pages
  - links shared on social show no preview image
  - generate a sitemap
  - we dropped off the first page of results after the redesign
frontend/bundle:
  description: JavaScript bundle size and build configuration
  vocabulary: webpack vite bundle chunk treeshake lazy minify split
  pattern: webpack|vite|bundle
  body: Split by route. Check the analyzer before adding a library. The budget is 200 kB gzipped.
  prompts:
  - visitors download four megabytes of script before seeing anything
  - load the editor only when it's opened
  - migrate from webpack to vite
  - unused code isn't being dropped from the output
frontend/e2e:
  description: browser tests with Playwright
  vocabulary: playwright cypress e2e browser selector flaky headless screenshot
  pattern: playwright|cypress|e2e
  body: Select by role. Never sleep; wait for a condition. Each test makes its own data.
  prompts:
  - automate clicking through signup in a real browser
  - the ui test passes locally and times out in ci
  - our selectors break whenever the markup changes
frontend:
  description: web frontend conventions
  vocabulary: frontend ui component browser react typescript page
  body: Components are small and typed. Shared pieces live in the design system.
  prompts:
  - how do we organise components in the web app
  - what are our conventions for ui code
mobile/store:
  description: shipping to the App Store and Google Play
  vocabulary: appstore testflight play store review provisioning signing ios android build
  pattern: app.?store|testflight
  body: Bump the build number. Roll out in stages. Keep signing keys in the vault.
  prompts:
  - apple rejected our submission
  - get a beta to the testers' iphones
  - the provisioning profile expired
  - publish the android app to ten percent of users
mobile/push:
  description: push notifications on iOS and Android
  vocabulary: push notification apns fcm token badge silent
  pattern: push.?notif
  body: Ask for permission in context. Drop tokens that the provider reports as dead.
  prompts:
  - buzz the user's phone when their order ships
  - nothing arrives on android when the app is closed
  - register the device with firebase messaging
data/pipelines:
  description: batch data pipelines, backfills and scheduling
  vocabulary: airflow dag etl backfill dbt warehouse partition pipeline incremental
  pattern: airflow|\betl\b|backfill|pipeline
  body: Tasks are idempotent per partition. Backfill in small ranges. Test row counts and nulls.
  prompts:
  - reload last month's events into the warehouse
  - the nightly load ran twice and duplicated rows
  - write a dbt model for active users
  - sync the crm into snowflake every hour
data/notebooks:
  description: Jupyter notebooks and pandas analysis
  vocabulary: jupyter notebook pandas dataframe cell groupby analysis kernel
  pattern: notebook|pandas
  body: A notebook must run top to bottom. Clear outputs before committing. Move reused code into a module.
  prompts:
  - it only works if I run the cells in a certain order
  - group this dataframe by month and compare cohorts
  - I get SettingWithCopyWarning
  - explore this dataset and see what stands out
data/training:
  description: training and evaluating machine learning models
  vocabulary: model training overfit validation epoch loss hyperparameter dataset accuracy leakage
  pattern: overfit|hyperparam|\btrain(ing)?\b
  body: Split before any preprocessing. Compare with a simple baseline. Fix seeds and record every run.
  prompts:
  - 99% on the data it learned from and 60% on new data
  - the loss goes to nan after a few steps
  - tune the learning rate
  - build a classifier for churn
data/llm:
  description: prompting and evaluating language models in the product
  vocabulary: llm prompt completion token hallucination rag embedding eval openai
  pattern: \bllm\b|\brag\b
  body: Keep prompts in version control with an eval set. Validate structured output. Cap tokens.
  prompts:
  - our chatbot makes up refund policies
  - get gpt to return valid json every time
  - answer questions from our help articles with retrieval
  - how do we know the new system prompt is better
data/experiments:
  description: A/B tests and statistical significance
  vocabulary: experiment variant control significance sample size conversion p-value
  pattern: a/b|experiment
  body: Fix the metric and the sample size first. Do not peek. Check the split ratio.
  prompts:
  - the green version converts 2% better, is that real or luck
  - how many visitors do we need before we can call it
  - try two onboarding flows against each other
data/analytics:
  description: product analytics events and funnels
  vocabulary: analytics event tracking funnel segment mixpanel retention property
  pattern: analytics|tracking
  body: Name events object_verb. No personal data in properties.
  prompts:
  - we don't know where people drop out of signup
  - record when someone clicks export
  - how many users come back after a week
legal/privacy:
  description: personal data, GDPR, consent and deletion
  vocabulary: gdpr privacy consent pii retention erasure personal data cookie
  pattern: gdpr|privacy
  body: Collect the least you need. Erasure covers backups and vendors within 30 days.
  prompts:
  - a user in france wants everything we hold on her removed
  - can we keep ip addresses forever
  - do we need a cookie banner
  - let customers download all their information
legal/licenses:
  description: open source licence obligations
  vocabulary: license gpl mit apache copyleft attribution notice spdx
  pattern: licen[sc]e
  body: Permissive licences need attribution. Copyleft needs approval before use.
  prompts:
  - can we use this AGPL thing in our paid product
  - what do we have to credit when we ship other people's code
  - pick terms for our new open source repo
people/hiring:
  description: interviewing and hiring engineers
  vocabulary: interview candidate hiring rubric resume job posting offer
  pattern: interview|candidate|hiring
  body: Ask every candidate the same questions. Score against the rubric before discussing.
  prompts:
  - write a posting for a senior backend role
  - what should I ask the person coming in tomorrow for the sre position
  - go through these cvs and shortlist three
people/feedback:
  description: performance reviews and giving feedback to colleagues
  vocabulary: feedback review promotion one-on-one growth report manager
  pattern: feedback|promotion
  body: 'Be specific: situation, behaviour, impact. No surprises at review time.'
  prompts:
  - my report keeps missing deadlines and I need to raise it
  - write my self assessment for the year
  - make the case that Ana should be senior
process/postmortem:
  description: blameless postmortems after an incident
  vocabulary: postmortem retrospective timeline root cause blameless contributing lessons
  pattern: post.?mortem|root.?cause
  body: Write the timeline first. Name causes, not people. Every action has an owner and a date.
  prompts:
  - write up what happened in tuesday's outage
  - now that it's fixed, how do we make sure we learn from it
  - do five whys on the data loss
process/estimates:
  description: estimating and scoping work
  vocabulary: estimate scope story points deadline milestone roadmap sizing
  pattern: estimat|story.?point
  body: Give a range. Split anything over three days. Say what is left out.
  prompts:
  - how long will the rewrite take
  - can we get this done by march, and what would we cut
  - size these tickets
process/stories:
  description: writing user stories and acceptance criteria
  vocabulary: story requirement acceptance criteria spec prd persona
  pattern: user.?stor|acceptance
  body: State who, what and why. Criteria are testable.
  prompts:
  - turn the customer's wish into a ticket devs can work from
  - how will we know this feature is done
  - write a prd for saved searches
support/replies:
  description: answering customer support tickets
  vocabulary: support ticket customer zendesk reply apology complaint macro
  body: Answer the question first. Apologise once. Never promise dates.
  prompts:
  - this user is furious about losing her data, what do I tell her
  - answer the zendesk backlog
  - someone wrote in asking how to cancel
lang/rust:
  description: Rust ownership, lifetimes and idioms
  vocabulary: rust borrow lifetime ownership trait clone clippy
  pattern: \brust\b|borrow.?check
  body: Borrow rather than clone. Run clippy. Use thiserror in libraries.
  prompts:
  - cannot move out of borrowed content
  - the compiler says this doesn't live long enough
  - make this generic over a trait
lang/types:
  description: TypeScript types and strictness
  vocabulary: typescript type generic any unknown interface narrowing strict tsconfig
  pattern: typescript|tsconfig
  body: No any. Narrow unknown at the boundary. Prefer discriminated unions.
  prompts:
  - get rid of all the anys
  - tsc complains that the object is possibly undefined
  - turn on strict mode and fix what breaks
lang/bash:
  description: writing robust shell scripts
  vocabulary: bash shell script shellcheck quoting pipefail posix trap
  pattern: shellcheck|bash script
  body: Start with set -euo pipefail. Quote every expansion. Clean up with trap.
  prompts:
  - the script breaks on filenames with spaces
  - deploy.sh carries on after a command fails
  - make this sh file portable to macos
lang/packaging:
  description: Python packaging and virtual environments
  vocabulary: python venv pyproject wheel uv poetry packaging editable
  pattern: virtualenv|pyproject
  body: One pyproject.toml. Use uv. Keep code under src.
  prompts:
  - make this installable with pip
  - ModuleNotFoundError although I installed it
  - move from setup.py to pyproject
embedded/firmware:
  description: microcontroller firmware, interrupts and peripherals
  vocabulary: firmware microcontroller interrupt gpio i2c uart stm32 flash watchdog
  pattern: firmware|stm32|esp32
  body: Keep interrupt handlers short. No allocation after start-up. Feed the watchdog from the main loop only.
  prompts:
  - the board resets itself every few seconds
  - read the temperature sensor over i2c
  - the battery drains overnight, put the chip to sleep
repo/conflicts:
  description: resolving merge conflicts
  vocabulary: conflict merge rebase ours theirs markers resolve
  pattern: conflict
  body: Understand both sides before choosing. Run the tests after resolving.
  prompts:
  - git left angle brackets all over the file after I pulled
  - we both edited the same function and now it won't combine
  - finish this rebase, it stopped halfway
repo/monorepo:
  description: 'working in the monorepo: workspaces and affected builds'
  vocabulary: monorepo workspace turborepo nx package affected shared
  pattern: monorepo
  body: Packages import each other only through their public entry. Build only what changed.
  prompts:
  - add a new shared package that both apps can import
  - changing one app rebuilds all twelve
  - should we put all our repos together
repo/ci:
  description: continuous integration workflows
  vocabulary: ci workflow actions runner matrix pipeline job cache artifact
  pattern: \bci\b|github actions
  body: Keep the pipeline under ten minutes. Pin actions. Cache by lockfile.
  prompts:
  - run the tests automatically on each push
  - the pipeline takes forty minutes
  - test against three python versions
deploy:
  description: deploying to production
  vocabulary: deploy production rollback staging ship
  pattern: deploy
  body: Deploy from main only. Watch the error rate for ten minutes.
  prompts:
  - push this live
  - roll back to the previous version
  - let's deploy to staging
  - how do I get my change onto the production servers
database:
  description: database conventions
  vocabulary: database sql postgres table migration query schema
  body: Use migrations for every change.
  prompts:
  - add a table for comments
  - how should I query the orders from postgres
  - I need to change the database schema
  - store this in the db
security:
  description: security guidance
  vocabulary: security auth password token vulnerability
  body: Validate all input.
  prompts:
  - is this login code secure
  - check this for vulnerabilities
  - how do we store passwords
testing:
  description: how we write tests
  vocabulary: test pytest unit mock coverage
  pattern: \btests?\b
  body: One behaviour per test.
  prompts:
  - write unit tests for the cart
  - this module needs coverage
  - add a test for the empty case
backend/timeouts:
  description: timeouts, retries and circuit breakers for calls to other services
  vocabulary: timeout retry backoff circuit breaker resilience jitter downstream
  pattern: retry|circuit.?breaker
  body: Every outbound call has a timeout. Retry only what is idempotent, with backoff and jitter.
  prompts:
  - when the shipping provider hangs, our whole site hangs with it
  - try again a few times if the call fails
  - one flaky partner takes everything else down
  - add exponential backoff
backend/tenancy:
  description: keeping tenants' data apart in a multi-tenant service
  vocabulary: tenant tenancy isolation organisation row-level workspace scope
  pattern: tenant
  body: Every query is scoped by tenant. Use row-level security as a second line.
  prompts:
  - a customer saw another company's projects in their list
  - should each client get its own schema
  - scope this query to the current organisation
backend/cron:
  description: scheduled jobs and cron
  vocabulary: cron schedule periodic nightly crontab timer recurring
  pattern: \bcron
  body: Jobs must tolerate running twice or late. Alert when one does not run.
  prompts:
  - run the cleanup every night at two
  - the weekly digest didn't go out and nobody noticed
  - the hourly task overlaps with itself
backend/exports:
  description: CSV and Excel import and export
  vocabulary: csv excel export import delimiter encoding spreadsheet rows
  pattern: \bcsv\b
  body: Stream large files. Report bad rows by line number. Guard against formula injection.
  prompts:
  - customers want to download their orders and open them in a spreadsheet
  - accented names turn to garbage when they upload their contact list
  - one bad row makes the whole upload fail
backend/pdf:
  description: generating PDF documents
  vocabulary: pdf render print page invoice wkhtmltopdf layout
  pattern: \bpdf\b
  body: Render from HTML templates. Embed fonts.
  prompts:
  - produce a printable invoice for each order
  - the table gets cut in half between pages
backend/geo:
  description: geospatial data and maps
  vocabulary: geo latitude longitude postgis distance map coordinates geocode
  body: Store WGS84. Use a spatial index. Longitude comes first in GeoJSON.
  prompts:
  - find the shops within five kilometres of the user
  - turn these street addresses into points
  - the pins end up in the ocean
backend/crypto:
  description: using cryptography correctly
  vocabulary: encryption aes rsa signature nonce cipher hmac decrypt
  pattern: encrypt|crypto
  body: Never invent a scheme. Use authenticated encryption. Never reuse a nonce.
  prompts:
  - store the national id numbers so that a stolen disk reveals nothing
  - verify that this message really came from the partner and wasn't altered
  - is ECB mode fine here
backend/audit:
  description: audit trails of who changed what
  vocabulary: audit trail history actor immutable change record
  pattern: audit.?(log|trail)
  body: Append only. Record actor, action, target and time.
  prompts:
  - we need to know which admin edited that price and when
  - keep a tamper proof record of account changes
backend/transactions:
  description: database transactions and consistency
  vocabulary: transaction commit rollback isolation atomic lock consistency
  pattern: transaction
  body: Keep transactions short. No network calls inside one.
  prompts:
  - money left one account but never arrived in the other
  - either all three writes happen or none
  - which isolation level do I need
backend/grpc:
  description: protobuf and gRPC contracts
  vocabulary: protobuf grpc proto field message stub compatibility
  pattern: grpc|protobuf
  body: Never reuse a field number. Reserve what you remove.
  prompts:
  - add a field to this proto without breaking old clients
  - generate the service stubs
backend/unicode:
  description: text encoding and Unicode
  vocabulary: unicode utf-8 encoding emoji normalisation bytes decode
  pattern: unicode|utf.?8
  body: Decode at the edge. Normalise before comparing.
  prompts:
  - names show up with weird Ã characters
  - cutting the string splits an emoji in half
  - codec can't decode byte 0xe9
frontend/offline:
  description: offline support and service workers
  vocabulary: offline service worker pwa sync indexeddb manifest
  pattern: service.?worker|\bpwa\b
  body: Queue writes while offline. Version the cache.
  prompts:
  - field staff lose their work when the signal drops
  - make the site installable and usable on a plane
frontend/images:
  description: optimising images and media for the web
  vocabulary: image webp srcset thumbnail lazy compress resolution
  body: Serve modern formats at the displayed size. Set width and height.
  prompts:
  - the gallery downloads 30 MB of photos on a phone
  - generate smaller versions of each picture
frontend/routing:
  description: client-side routing and navigation
  vocabulary: router route navigation link history redirect url params
  pattern: router
  body: The URL holds the view's state. Back must work.
  prompts:
  - the back button throws people out of the app
  - refreshing on a detail page gives a 404
  - keep the filters in the address bar so it can be shared
frontend/browsers:
  description: cross-browser compatibility
  vocabulary: browser safari firefox polyfill compatibility caniuse prefix
  pattern: safari|polyfill
  body: Support the last two versions. Detect features, not browsers.
  prompts:
  - it looks right in chrome and broken on iphones
  - can we use this css feature yet
frontend/system:
  description: 'the design system: tokens and shared components'
  vocabulary: design system token storybook component theme variant figma
  pattern: storybook|design.?system
  body: Use tokens, never raw values. Every component has a story.
  prompts:
  - we have eleven slightly different buttons
  - add the new badge to our shared component library
infra/network:
  description: firewalls, VPCs and load balancers
  vocabulary: firewall vpc subnet security group load balancer nat port proxy nginx
  pattern: nginx|firewall|\bvpc\b
  body: Deny by default. Databases live in private subnets.
  prompts:
  - the app server can't reach the database on 5432
  - spread traffic over the three backends
  - put a reverse proxy in front of it
infra/iam:
  description: cloud IAM roles and least privilege
  vocabulary: iam role policy privilege assume service account permission
  pattern: \biam\b
  body: Grant the least that works. No long-lived keys.
  prompts:
  - the lambda gets AccessDenied reading the bucket
  - every developer is an admin in our aws account
infra/serverless:
  description: serverless functions
  vocabulary: lambda serverless function cold start gateway edge
  pattern: serverless|lambda
  body: Keep packages small. Reuse connections outside the handler.
  prompts:
  - the first call after a quiet spell takes five seconds
  - run this handler without managing a server
infra/systemd:
  description: running services on Linux with systemd
  vocabulary: systemd unit service journalctl daemon restart boot
  pattern: systemd|systemctl
  body: Set Restart=on-failure. Log to the journal.
  prompts:
  - keep this program running after I log out and start it at boot
  - why did the unit fail to start
infra/load:
  description: load testing and capacity planning
  vocabulary: load test k6 locust capacity stress concurrent users
  pattern: load.?test
  body: Test with production-shaped data. Ramp up slowly.
  prompts:
  - will we survive black friday
  - simulate ten thousand shoppers at once
repo/hooks:
  description: linters, formatters and pre-commit hooks
  vocabulary: lint eslint prettier ruff format pre-commit hook
  pattern: \blint|prettier
  body: Formatting is automatic. Fix warnings rather than silencing them.
  prompts:
  - stop badly formatted code from being checked in
  - eslint reports 400 warnings
  - set up ruff
repo/flaky:
  description: dealing with flaky tests
  vocabulary: flaky intermittent quarantine rerun nondeterministic order seed
  pattern: flaky
  body: Quarantine, then find the cause. Never just retry.
  prompts:
  - this spec fails one run in twenty
  - it passes alone and fails with the whole suite
repo/deprecation:
  description: deprecating and removing features
  vocabulary: deprecate sunset removal legacy notice warning end-of-life
  pattern: deprecat|sunset
  body: Announce, warn, measure use, then remove.
  prompts:
  - we want to kill the old export but some customers still use it
  - how much notice before we turn off v1
repo/cli:
  description: designing command line interfaces
  vocabulary: cli flag argument subcommand help exit code stdout argparse
  pattern: argparse|\bcli\b
  body: Errors go to stderr. Every command has --help. Exit non-zero on failure.
  prompts:
  - add a --dry-run option
  - what should the tool print and return when the file is missing
data/quality:
  description: validating and cleaning data
  vocabulary: data quality validation duplicate missing outlier dedupe clean
  body: Check counts, nulls and ranges at every boundary.
  prompts:
  - the same customer appears three times with different spellings
  - a fifth of the birth dates are 1900
data/scraping:
  description: scraping websites
  vocabulary: scrape crawler beautifulsoup selector robots html parse
  pattern: scrap(e|ing)
  body: Respect robots.txt. Go slowly. Cache pages.
  prompts:
  - collect the prices from this shop's pages every day
  - the site blocks us after fifty pages
people/oncall:
  description: on-call rotations and handover
  vocabulary: on-call rotation shift handover pager schedule swap
  body: One week shifts. Hand over in writing.
  prompts:
  - who carries the pager over christmas
  - the same two people get woken every night and they're burning out
process/review:
  description: reviewing a colleague's code
  vocabulary: review reviewer comment nit approve feedback diff
  pattern: code.?review
  body: Review for correctness first. Label nits. Answer within a day.
  prompts:
  - look over Sam's change and tell me what to comment on
  - how do I tell him the approach is wrong without being harsh
business/pricing:
  description: pricing and packaging plans
  vocabulary: pricing plan tier discount freemium seat upsell
  pattern: pricing
  body: Price on value. Keep three tiers.
  prompts:
  - should we charge per user or by usage
  - nobody upgrades from the free version
backend/sessions:
  description: login sessions, single sign-on and multi-factor authentication
  vocabulary: login sso saml oidc mfa session cookie identity
  pattern: \bsso\b|\bmfa\b
  body: Use the identity provider. Session cookies are HttpOnly. Rotate the id at login.
  prompts:
  - enterprise customers want staff to get in with their okta account
  - people get logged out at random
  - ask for a code from their phone after the password
backend/soft-delete:
  description: archiving, soft deletion and data retention
  vocabulary: archive soft delete purge retention undelete tombstone
  body: Mark, then purge on a schedule. Exclude archived rows by default.
  prompts:
  - let people get back a project they removed by accident
  - the events table grows forever, drop what's older than two years
frontend/dragdrop:
  description: drag and drop interactions
  vocabulary: drag drop sortable reorder pointer handle
  pattern: drag
  body: Offer a keyboard alternative. Show where the item will land.
  prompts:
  - let users rearrange the cards with the mouse
  - dropping a file on the page should add it
frontend/tables:
  description: large data tables and virtual lists
  vocabulary: table grid virtualize rows columns sort filter paginate
  body: Virtualise over 200 rows. Sort on the server.
  prompts:
  - showing fifty thousand rows freezes the tab
  - let people hide and resize columns in the data grid
mobile/permissions:
  description: asking for device permissions on mobile
  vocabulary: camera location permission prompt microphone denied settings
  body: Ask in context. Handle refusal.
  prompts:
  - the app crashes if they say no to the camera
  - when should we ask for their location
data/features:
  description: feature stores and model serving
  vocabulary: inference serving feature store drift batch prediction endpoint
  body: Use the same feature code for training and serving. Watch for drift.
  prompts:
  - predictions were good at launch and are getting worse each month
  - put the trained model behind an endpoint
data/gpu:
  description: GPU memory and CUDA
  vocabulary: gpu cuda vram batch mixed precision oom tensor
  pattern: cuda|\bgpu\b
  body: Lower the batch before anything else. Use mixed precision.
  prompts:
  - it runs out of memory on the graphics card after two batches
  - torch says no device is available
chain/contracts:
  description: smart contracts in Solidity
  vocabulary: solidity contract gas reentrancy ethereum wallet erc20
  pattern: solidity
  body: Checks, effects, interactions. Never loop over unbounded arrays.
  prompts:
  - could someone drain the funds by calling withdraw twice
  - minting costs too much gas
health/records:
  description: handling patient records under HIPAA
  vocabulary: hipaa patient phi medical record clinical fhir
  pattern: hipaa
  body: Log every access. Send the minimum necessary.
  prompts:
  - can the lab results go in an email
  - nurses should only see people on their own ward
shop/inventory:
  description: stock levels, reservations and fulfilment
  vocabulary: inventory stock sku warehouse reservation fulfilment backorder
  pattern: inventory
  body: Reserve at checkout and release after fifteen minutes.
  prompts:
  - we sold twelve of something we only had ten of
  - hold the item while they're paying
shop/shipping:
  description: shipping rates, labels and tracking
  vocabulary: shipping carrier label parcel tracking delivery rate
  body: Quote from the carrier. Store the tracking number.
  prompts:
  - work out postage from weight and destination
  - tell the buyer where their parcel is
media/video:
  description: video encoding and streaming
  vocabulary: video ffmpeg codec hls bitrate transcode stream
  pattern: ffmpeg
  body: Encode a ladder. Keep keyframes aligned.
  prompts:
  - playback keeps buffering on phones
  - shrink this recording without ruining it
process/handover:
  description: design handoff and working from mockups
  vocabulary: figma mockup handoff spec pixel design
  pattern: figma
  body: Check states and breakpoints before building.
  prompts:
  - build the screen the designer sent over
  - the implementation doesn't match the mock
process/triage:
  description: triaging bug reports
  vocabulary: triage bug report reproduce severity duplicate priority backlog
  body: Reproduce first. Ask for versions. Close duplicates.
  prompts:
  - we have three hundred open reports and no idea which matter
  - this one just says it doesn't work, what do I ask them
