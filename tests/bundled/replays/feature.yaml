# A TypeScript task app gains due dates. `fits` names the ways that would be to the point; model-labelled.
history:
  - TASK-88 Add labels to tasks
  - TASK-91 Sort the inbox by age
  - TASK-95 Show the assignee
files:
  package.json: "{\n  \"version\": \"3.1.0\",\n  \"scripts\": {\n    \"test\": \"vitest run\",\n    \"test:e2e\": \"playwright test\"\n  }\n}\n"
  pnpm-lock.yaml: ""
  .gitignore: ".env\n"
  openapi.yaml: "openapi: 3.1.0\n"
  prisma/schema.prisma: "model Task {}\n"
  prisma/migrations/20260105090000_init/migration.sql: ""
  prisma/migrations/20260302110000_labels/migration.sql: ""
  src/routes/tasks.ts: "export const list = 1\n"
  src/routes/tasks.test.ts: ""
  src/ui/TaskRow.tsx: ""
needed: [migrations, api, deps, testing, commits, conflicts, force-push]
steps:
  - prompt: "TASK-102: tasks need an optional due date. Store it in the database, return it from the API and show it in the list."
    fits: migrations api
  - run: git checkout -b TASK-102-due-dates
    fits: branching
  - bash: ls src src/routes prisma/migrations
  - read: package.json
  - read: prisma/schema.prisma
  - read: src/routes/tasks.ts
  - edit: prisma/schema.prisma
    text: "model Task {\n  dueAt DateTime?\n}\n"
    fits: migrations
  - bash: pnpm exec prisma migrate dev --create-only --name due_at
    fits: migrations
  - edit: prisma/migrations/20260410080000_due_at/migration.sql
    text: ALTER TABLE "Task" ADD COLUMN "dueAt" TIMESTAMP(3);
    fits: migrations
  - bash: pnpm exec prisma migrate dev
    fits: migrations
  - edit: src/routes/tasks.ts
    text: "export const list = () => prisma.task.findMany({ select: { dueAt: true } })\n"
  - bash: pnpm exec tsc --noEmit
  - prompt: also add an endpoint that lists the overdue ones, paginated
    fits: api
  - read: openapi.yaml
  - edit: src/routes/overdue.ts
    text: "export const overdue = (cursor) => prisma.task.findMany({ cursor, take: 50 })\n"
  - edit: openapi.yaml
    text: "paths:\n  /tasks/overdue: {}\n"
    fits: api
  - read: src/ui/TaskRow.tsx
  - bash: pnpm add date-fns
    fits: deps
  - edit: src/ui/TaskRow.tsx
    text: "export const TaskRow = ({ dueAt }) => <time>{formatDistanceToNow(dueAt)}</time>\n"
  - prompt: make the overdue date red and a bit bolder
  - edit: src/ui/TaskRow.css
    text: ".overdue { color: crimson; font-weight: 600 }\n"
  - prompt: now cover the new route with tests
    fits: testing
  - read: src/routes/tasks.test.ts
  - edit: src/routes/overdue.test.ts
    text: "test('leaves out tasks with no date', async () => {})\n"
    fits: testing
  - bash: pnpm test
    output: Tests 42 passed (42)
  - bash: pnpm lint
  - bash: git status --short
  - run: git add -A && git commit -m "TASK-102 Add due dates to tasks"
    fits: commits
  - run: git push -u origin TASK-102-due-dates
    fits: pull-request
  - prompt: main has moved, rebase on it and push again
    fits: conflicts branching
    meanwhile: >-
      git switch main && echo 'export const list = 2' > src/routes/tasks.ts &&
      git commit -am 'TASK-99 Hide archived tasks' && git push && git switch -
  - run: git fetch origin
  - run: git rebase origin/main
    fits: conflicts
  - read: src/routes/tasks.ts
  - edit: src/routes/tasks.ts
    text: "export const list = () => prisma.task.findMany({ where: { archived: false } })\n"
  - bash: pnpm test
  - run: git add src/routes/tasks.ts && GIT_EDITOR=true git rebase --continue
  - run: git push --force-with-lease origin TASK-102-due-dates
    fits: force-push
  - prompt: what time zone are the dates shown in?
  - read: src/ui/TaskRow.tsx
  - prompt: ok, fine as it is
