import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
var n=class extends Error{},t=class extends Error{},e=s=>s instanceof Error?s.message:String(s);export{n as a,t as b,e as c};
