import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
var e=["rate-limit","network","disk-full","memory","container","runner-lost","no-gpu","setup-timeout","infrastructure"],n=t=>e.includes(t),r=[...e,"limit","build","step","cancelled","fail-fast","unread"];export{e as a,n as b,r as c};
