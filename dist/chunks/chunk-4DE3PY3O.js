import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as _,b as C,c as I,d as N,e as j,f as O,g as k,h as J,i as B,j as E,k as U,l as W,p as Y,q,r as G,s as v,t as H}from"./chunk-OJMISIQC.js";import{a as L,b as F}from"./chunk-A5OZAIXE.js";import{a as h,b as d,c as M}from"./chunk-7GU4O3O5.js";var c=t=>`\`${M(E(t),300).replaceAll("`","'")||"?"}\``,X=t=>B(t).replace(/[\\*_[\]<>&~@$]/g,"\\$&"),i=t=>U(t,X,c),Z=t=>t.replace(/\\?\|/g,n=>n==="|"?"\\|":"\\ \\|"),y=(t,n)=>[t,t.map(()=>"---"),...n].map(e=>`| ${e.map(Z).join(" | ")} |`).join(`
`),K=t=>`<code>${M(E(t),200).replace(/[&<>"`]/g,n=>`&#${n.charCodeAt(0)};`)}</code>`;function T(t,n="text"){let e=B(t),r="`".repeat((e.match(/`+/g)??[]).reduce((s,l)=>Math.max(s,l.length+1),3));return`${r}${n}
${e}
${r}`}var x=(t,n)=>W(n)?`[${t}](${n})`:t,f=(t,n)=>`<details><summary>${t}</summary>

${n.join(`

`)}

</details>`,S=t=>t.map(n=>`- ${n}`).join(`
`);var tt=4,nt=30,et={failed:"\u274C",passed:"\u2705",retried:"\u{1F501}",slow:"\u{1F422}","not-run":"\u2796",unread:"\u2754"};function rt({subjects:t},{executions:n}){return[...L(t,({job:e})=>e)].slice(0,tt).flatMap(([e,[{executions:r}]])=>{let s=F(r.map(({attempt:o})=>o)).slice(-8),l=[...L(r.filter(({attempt:o})=>s.includes(o)),({host:o})=>o)].map(([o,p])=>[c(o),...s.map(g=>{let m=p.find(u=>u.attempt===g);return m?x(`${et[m.result]} ${Y[m.result]}`,n.find(({id:u})=>u===m.id)?.url??""):""})]);return[c(e),y(["Host",...s.map(o=>`Attempt ${o}`)],l)]})}function ot({subjects:t}){if(t.length<2)return[];let n=t.slice(0,nt).map(({test:r,job:s,stillFailing:l})=>`${r===null?c(s):`${c(r)} in ${c(N(s))}`}${l?"":" (passes now)"}`),e=t.length-n.length;return[f(`All ${h(t.length)}`,[S(e>0?[...n,`${h(e)} more are in the JSON report`]:n)])]}function w({subjects:t},n){let[e]=t,r=t.length-1;return`${e?n(j(e)):""}${r>0?` and ${d(r,"other")}`:""}`}function P(t,n){let e=v(t),r=q(t),s=H(t,n).flatMap(({title:l,text:o,language:p,note:g})=>[`${i(l)}:`,T(o,p),...g?[i(g)]:[]]);return f(`<b>${O(t)}</b> ${w(t,K)}`,[i(t.reason),`**Next:** ${i(t.nextStep)}`,...r.length>0?[S(r.map(i))]:[],...rt(t,n),...ot(t),...t.excerpt?[`From ${x("the job's output",t.url)}:`,T(t.excerpt)]:[],...e.length>0?["To reproduce it:",T(e.join(`
`),"sh")]:[],...s.length>0?[f("Quarantine",s)]:[]])}var Lt=1e6,Mt=64e3,st=15,it=50,Q=12,lt=t=>[`${_[t.outcome]} **${O(t)}**<br>${k(t)}`,`${w(t,c)}<br>${i(t.reason)}`];function at({gaps:t,notes:n}){let e=r=>S([...r.slice(0,Q).map(i),...r.length>Q?["More are in the JSON report."]:[]]);return[...t.length>0?[`### Could not be read

${e(G(t))}`]:[],...n.length>0?[f(d(n.length,"note"),[e(n)])]:[]]}var ct=t=>`${_[t.outcome]} ${C(t)}`;function _t(t,{maxBytes:n,actions:e=[]}){let{run:r,findings:s}=t,l=r.id>0?`${x(`Run ${r.id}`,r.url)} \xB7 `:"",o=[`## ${ct(t)}`,l+I(t),...e.map(i)];if(s.length===0&&t.gaps.length+t.notes.length===0)return`${[...o,"No failure in any attempt, in what was read."].slice(0,Math.max(3,o.length)).join(`

`)}
`;let p=at(t),g=n-Buffer.byteLength([...o,...p].join(`

`))-500,m=a=>(g-=Buffer.byteLength(a)+20)>=0,u=J.map(({title:a,holds:b})=>{let $=s.filter(b);return{title:a,own:$,rows:$.slice(0,st).map(lt).filter(R=>m(R.join("").replaceAll("|","\\ \\|")))}}),V=u.flatMap(({title:a,own:b,rows:$})=>{let R=b.length-$.length;return b.length===0?[]:[`### ${a}`,y(["Verdict","What and why"],$),...R>0?[`And ${d(R,"more finding")}.`]:[]]}),A=u.flatMap(({own:a})=>a).slice(0,it).map(a=>P(a,t)).filter(m),D=s.length-A.length,z=[...A.length>0?["### Details",...A]:[],...D>0?[`Details of ${h(D)} more are in the JSON report.`]:[]];return`${[...o,...V,...z,...p].join(`

`)}
`}export{i as a,x as b,Lt as c,Mt as d,ct as e,_t as f};
