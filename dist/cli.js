#!/usr/bin/env node
import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as v,b as l,c as j,d as m,e as x,f as E,h as u}from"./chunks/chunk-6ISNVMTJ.js";import{a as w,b as c}from"./chunks/chunk-EWQZ66RU.js";import{d as h,g as b,j as k,k as y}from"./chunks/chunk-XCCO55E7.js";import"./chunks/chunk-OJMISIQC.js";import"./chunks/chunk-TLUTQQIQ.js";import"./chunks/chunk-4XCXUP2J.js";import"./chunks/chunk-6NTMWS5X.js";import"./chunks/chunk-GB2ZV7H2.js";import"./chunks/chunk-RNWPHASX.js";import"./chunks/chunk-FSXCQW7I.js";import"./chunks/chunk-4LZZNSMY.js";import"./chunks/chunk-A5OZAIXE.js";import"./chunks/chunk-7GU4O3O5.js";import{a as d}from"./chunks/chunk-5GPUVHY6.js";import{a as i,c as g}from"./chunks/chunk-TLUHSQVM.js";import"./chunks/chunk-55CDFFVJ.js";var O={name:"flake-triage",version:"0.1.0",description:"Reads every attempt of a CI run and tells real regressions from flakes, hangs, slow runners and outages",license:"MIT",type:"module",bin:{"flake-triage":"dist/cli.js"},files:["dist","schemas","examples","docs","action.yml"],engines:{node:">=20.19"},devDependencies:{"@actions/artifact":"^6.3.1","@actions/core":"^3.0.1","@actions/github":"^9.1.1","@eslint/js":"^10.0.1","@jest/globals":"^30.5.2","@swc/core":"^1.16.32","@swc/jest":"^0.2.39","@types/node":"^20.19.43","@types/picomatch":"^4.0.3","@types/yauzl":"^3.4.0","@valibot/to-json-schema":"^1.8.1",ajv:"^8.21.0","chart.js":"^4.6.4","encoding-sniffer":"^1.0.2",entities:"^9.0.0",esbuild:"^0.28.2",eslint:"^10.17.0","fast-check":"^4.11.1","fast-xml-parser":"^5.12.2",globals:"^17.15.1",jest:"^30.5.2",marked:"^18.4.5","p-limit":"^7.3.3","p-retry":"^7.1.1",picomatch:"^4.0.7","playwright-core":"^1.66.1",prettier:"^3.10.3",tinyglobby:"^0.2.17","ts-json-schema-generator":"^2.4.0",typescript:"^6.0.3","typescript-eslint":"^8.79.0",valibot:"^1.6.0",yaml:"^2.9.1",yauzl:"^3.4.0"},scripts:{bundle:"node scripts/bundle.mjs",schemas:"node scripts/schemas.mjs",lint:"eslint . && prettier --check . && tsc",test:"node --experimental-vm-modules --no-warnings node_modules/jest/bin/jest.js","test:tools":"npm test -- __tests__/tools",bench:"node bench/run.mjs",fuzz:"node scripts/fuzz.mjs"}};var P=`flake-triage tells real regressions from flakes, hangs, slow runners and outages.

Usage
  flake-triage <run or pull request URL>   triage through GitHub's API
  flake-triage <saved run>                 the same, offline
  flake-triage <file or folder>...         logs and reports; each argument is one attempt, oldest first
  flake-triage history <owner/name>        flakiest tests, sickest hosts and stale quarantines
  flake-triage compare <before> <after>    did the fix work? Each side is a file, folder or saved run
  flake-triage export <source>...          one line of JSON for each test execution

Options
  --json                     print JSON in place of text
  --html FILE                also write one self-contained page
  --fail-on OUTCOME          exit 1 from this outcome on: excused, rerun-needed or blocking
  --config FILE              known issues, signatures and thresholds
  --base PATH                add a base run to local files; repeat it, oldest first

Options for GitHub
  --save DIR                 keep the evidence, to triage it offline
  --logs failed|all          which job logs to read (failed)
  --artifacts GLOB           artifacts to read (small ones that look like test results)
  --baseline-runs N          base runs to compare with (5)
  --baseline-workflows FILE  take base runs from this workflow (the run's own)
  --no-digests               read base runs from their logs only
  --max-requests N           the budget of API requests (200)
  --max-minutes N            the time allowed (10)
  --api-url URL              for GitHub Enterprise Server; or set GITHUB_API_URL

Options for history and export
  --workflow FILE            only this workflow, such as ci.yml
  --branch NAME              the branch (the default branch)
  --history-runs N           how many runs to look at (60)
  --quarantine FILE          a file that lists quarantined tests, to find those that pass again

The token comes from GH_TOKEN or GITHUB_TOKEN. NO_COLOR turns colour off.
Exit codes: 0 done, 1 the outcome reached --fail-on, 2 a usage or I/O error.

Examples
  GH_TOKEN=$(gh auth token) flake-triage https://github.com/acme/libs/pull/77
  flake-triage https://github.com/acme/libs/actions/runs/123 --save run-123 --html run.html
  flake-triage first-try.log second-try.log --base main.log
  flake-triage build/reports --json --fail-on blocking
  flake-triage compare runs-before runs-after
`;import{existsSync as U}from"node:fs";import{basename as C,dirname as _,join as N}from"node:path";var A=t=>/^https?:\/\//i.test(t);function I(t){let e=C(t)==="run.json"?_(t):t;return U(N(e,"run.json"))?e:void 0}async function H(t,{settings:e,flags:r}){l(r,["base","save","logs","artifacts","baseline-runs","baseline-workflows"],"a saved run, which holds what was fetched");let o=await(await import("./chunks/saved-run-ZQ26YDMW.js")).SavedRun.open(t),{scope:s,date:f,note:a}=o.manifest,n=e.config?u(e):{path:N(t,"config.yml"),read:()=>o.config()},p=await k(o,{scope:s,config:n,date:f});return a&&p.report.notes.unshift(a),p}async function G(t,e){let[r=""]=t,o=t.find(n=>A(n)||I(n));if(o&&t.length>1)throw new i(`${o} holds every attempt of a run, so give it alone.`);if(A(r))return(await import("./chunks/triage-url-ORDSMJ3I.js")).triageUrl(r,e);let s=I(r);if(s)return H(s,e);l(e.flags,["save","logs","artifacts","baseline-runs","baseline-workflows"],"local files");let[f,a]=[await Promise.all(t.map(c)),await Promise.all((e.flags.base??[]).map(c))];return y({job:"the job",attempts:f,base:a},u(e.settings))}async function T(t){let{operands:e,flags:r,settings:o}=t;l(r,["workflow","branch","history-runs","quarantine"],"a triage");let{report:s}=await G(e,t);return m(r.json?w(s):b(s,j())),r.html&&await E(r.html,(await import("./chunks/page-4PPIAACN.js")).renderReportPage(s)),Number(h(s.outcome,o.failOn))}var S=new Map([]);async function L(t){process.stdout.on("error",e=>process.exit(e.code==="EPIPE"?process.exitCode:2));try{let e=v(t),[r,...o]=e.operands;if(e.flags.help||e.flags.version)return m(e.flags.help?P:`${O.version}
`),0;if(r===void 0)throw new i("Give a URL, a saved run, or logs and reports. See flake-triage --help.");let s=await S.get(r)?.();return await(s?s({...e,operands:o}):T(e))}catch(e){return x(`flake-triage: ${d(g(e))}`),2}}process.exitCode=await L(process.argv.slice(2));
