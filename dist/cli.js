#!/usr/bin/env node
import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{d as m}from"./chunk-RLA5Y3ST.js";import{a as i,e as n,f as l}from"./chunk-AQIF4KK5.js";import"./chunk-E4Q5QD56.js";import"./chunk-T6QK45MT.js";import"./chunk-VHJ5WHRE.js";import"./chunk-CQBLIJTE.js";import"./chunk-O5GLMMXF.js";import"./chunk-5QD7PEIM.js";import"./chunk-U42G7I5E.js";import"./chunk-ID7DVDFQ.js";import"./chunk-6AATI2HL.js";import"./chunk-X5JU477C.js";import"./chunk-IUSMELSK.js";import"./chunk-NZXEPEPV.js";import"./chunk-HIEX7HQE.js";import"./chunk-NIYLBF7J.js";import"./chunk-ELZ5TRZQ.js";import"./chunk-RXLJDYRM.js";import"./chunk-ZUZCMOHV.js";import{a}from"./chunk-RE3GU5PQ.js";import{c as r,g as o}from"./chunk-S5FYDD2O.js";import"./chunk-KUKHU2UN.js";import"./chunk-5YO5EC5R.js";import"./chunk-BDHWJPML.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";var c={name:"flake-triage",version:"0.1.0",description:"Reads every attempt of a CI run and tells real regressions from flakes, hangs, slow runners and outages",license:"MIT",type:"module",bin:{"flake-triage":"dist/cli.js"},files:["dist","schemas","examples","docs","action.yml"],engines:{node:">=20.19"},devDependencies:{"@actions/artifact":"^6.3.1","@actions/core":"^3.0.1","@actions/github":"^9.1.1","@eslint/js":"^10.0.1","@exodus/bytes":"^1.16.0","@jest/globals":"^30.5.2","@swc/core":"^1.16.32","@swc/jest":"^0.2.39","@types/node":"^20.19.43","@types/picomatch":"^4.0.3","@types/yauzl":"^3.4.0","@valibot/to-json-schema":"^1.8.1",ajv:"^8.21.0","chart.js":"^4.6.4","encoding-sniffer":"^1.0.2",entities:"^9.0.0",esbuild:"^0.28.2",eslint:"^10.17.0","fast-check":"^4.11.1","fast-xml-parser":"^5.12.2",globals:"^17.15.1",jest:"^30.5.2",marked:"^18.4.5","p-limit":"^7.3.3","p-retry":"^7.1.1",picomatch:"^4.0.7","playwright-core":"^1.66.1",prettier:"^3.10.3",tinyglobby:"^0.2.17","ts-json-schema-generator":"^2.4.0",typescript:"^6.0.3","typescript-eslint":"^8.79.0",valibot:"^1.6.0",yaml:"^2.9.1",yauzl:"^3.4.0"},scripts:{bundle:"node scripts/bundle.mjs",schemas:"node scripts/schemas.mjs",lint:"eslint . && prettier --check . && tsc",test:"node --experimental-vm-modules --no-warnings node_modules/jest/bin/jest.js","test:tools":"npm test -- __tests__/tools",bench:"node bench/run.mjs",fuzz:"node scripts/fuzz.mjs"}};var f=`flake-triage tells real regressions from flakes, hangs, slow runners and outages.

Usage
  flake-triage <run or pull request URL>   triage through GitHub's API
  flake-triage <saved run>                 the same, offline
  flake-triage <file or folder>...         logs and reports; each argument is one attempt, oldest first
  flake-triage history <owner/name>        flakiest tests, sickest hosts and stale quarantines
  flake-triage compare <before> <after>    did the fix work? Each side is a file, folder or saved run
  flake-triage export <source>...          one line of JSON for each test execution of a repository, run or files

Options
  --json                     print JSON in place of text
  --html FILE                also write one self-contained page
  --fail-on OUTCOME          exit 1 from this outcome on: excused, rerun-needed or blocking
  --config FILE              known issues, signatures and thresholds
  --base PATH                add a base run to local files; repeat it, oldest first
  --version                  print the version

Options for GitHub
  --save DIR                 keep the evidence, to triage it offline
  --logs failed|all          which job logs to read (failed; for export, all)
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
  --quarantine FILE          for history: a list of quarantined tests, to find those that pass again

The token comes from GH_TOKEN or GITHUB_TOKEN. NO_COLOR turns colour off.
Exit codes: 0 done, 1 the outcome reached --fail-on, 2 a usage or I/O error.

Examples
  GH_TOKEN=$(gh auth token) flake-triage https://github.com/acme/libs/pull/77
  flake-triage https://github.com/acme/libs/actions/runs/123 --save run-123 --html run.html
  flake-triage first-try.log second-try.log --base main.log
  flake-triage build/reports --json --fail-on blocking
  flake-triage history acme/libs --workflow ci.yml --html history.html
  flake-triage compare runs-before runs-after
  flake-triage export acme/libs --history-runs 10 > tests.ndjson
`;var g=new Map([["history",async()=>(await import("./history-FNUL7CWR.js")).historyCommand],["compare",async()=>(await import("./compare-FODN7LTR.js")).compareCommand],["export",async()=>(await import("./export-I22VWMN2.js")).exportCommand]]);async function p(d){process.stdout.on("error",e=>process.exit(e.code==="EPIPE"?process.exitCode:2));try{let e=i(d),[t,...u]=e.operands;if(e.flags.help||e.flags.version)return n(e.flags.help?f:`${c.version}
`),0;if(t===void 0)throw new r("Give a URL, a saved run, or logs and reports. See flake-triage --help.");let s=await g.get(t)?.();return await(s?s({...e,operands:u}):m(e))}catch(e){return l(`flake-triage: ${a(o(e))}`),2}}process.exitCode=await p(process.argv.slice(2));
