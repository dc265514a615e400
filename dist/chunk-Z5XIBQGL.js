import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
var n=({event:e,repository:r,headRepository:t})=>/^(?:pull_request|merge_group)/.test(e)||t.toLowerCase()!==r.toLowerCase(),s=(e,r)=>`flake-triage-digest-${e}-${r?.replace(/[^\w.-]/g,"_").slice(0,100)??"proposal"}`;export{n as a,s as b};
