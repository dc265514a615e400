import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as W,b as q}from"./chunk-CQBLIJTE.js";import{a as U,b as G,c as Y,d as P}from"./chunk-O5GLMMXF.js";import{a as E,b as C,c as F,d as x,f as R,g as O,h as I,i as J}from"./chunk-KUKHU2UN.js";import{a as L,b as j,c as k,f as N}from"./chunk-5YO5EC5R.js";import{a as D}from"./chunk-BDHWJPML.js";import{a as h,b as _,c as A}from"./chunk-NV3XVARL.js";var i=t=>`\`${A(j(t),300).replaceAll("`","'")||"?"}\``,V=t=>L(t).replace(/[\\*_[\]<>&~@$]/g,"\\$&"),c=t=>k(t,V,i),X=t=>t.replace(/\\?\|/g,e=>e==="|"?"\\|":"\\ \\|"),T=(t,e)=>[t,t.map(()=>":--"),...e].map(n=>`| ${n.map(X).join(" | ")} |`).join(`
`),v=t=>`<code>${A(j(t),200).replace(/[&<>"`]/g,e=>`&#${e.charCodeAt(0)};`)}</code>`;function y(t,e="text"){let n=L(t),r="`".repeat((n.match(/`+/g)??[]).reduce((o,s)=>Math.max(o,s.length+1),3));return`${r}${e}
${n}
${r}`}var f=(t,e)=>N(e)?`[${t}](${e})`:t,u=(t,e)=>`<details><summary>${t}</summary>

${e.join(`

`)}

</details>`,d=t=>t.map(e=>`- ${e}`).join(`
`);var Z=4,tt=8,et=30,nt={failed:"\u274C",passed:"\u2705",retried:"\u{1F501}",slow:"\u{1F422}","not-run":"\u2796",unread:"\u2754"};function rt({subjects:t},e){return[...D(t,({job:n})=>n)].slice(0,Z).flatMap(([n,[{executions:r}]])=>{let{head:o,rows:s}=G(r.slice(-tt),e),a=s.map(({host:p,cells:g})=>[i(p),...g.map(m=>m?f(`${nt[m.result]} ${U[m.result]}`,m.url):"")]);return[i(n),T(o,a)]})}function ot({subjects:t}){if(t.length<2)return[];let e=t.slice(0,et).map(({test:r,job:o,stillFailing:s})=>`${r===null?i(o):`${i(r)} in ${i(x(o))}`}${s?"":" (passes now)"}`),n=t.length-e.length;return[u(`All ${h(t.length)}`,[d(n>0?[...e,`${h(n)} more are in the JSON report`]:e)])]}function K(t,e){let n=W(t),r=Y(t),o=q(t,e).flatMap(({title:s,text:a,language:p,note:g})=>[`${c(s)}:`,y(a,p),...g?[c(g)]:[]]);return u(`<b>${O(t)}</b> ${R(t,v)}`,[c(t.reason),`**Next:** ${c(t.nextStep)}`,...r.length>0?[d(r.map(c))]:[],...rt(t,e),...ot(t),...t.excerpt?[`From ${f("the job's output",t.url)}:`,y(t.excerpt)]:[],...n.length>0?["To reproduce it:",y(n.join(`
`),"sh")]:[],...o.length>0?[u("Quarantine",o)]:[]])}var _t=1e6,At=64e3,st=15,it=50,Q=12;function ct(t){let[e]=t.subjects,n=t.outcome==="passed"&&t.yours?"\u26A0\uFE0F":E[t.outcome],r=s=>i(s.replace(/(?<!\S)(\S{16})\S{4,}(\S{25})/g,"$1\u2026$2")),o=e?.test?` in ${i(x(e.job))}`:"";return[`${n} **${O(t)}**, ${I(t)}<br>${R(t,r)}${t.subjects.length>1?"":o}<br>${c(t.reason)}`]}function lt({gaps:t,notes:e}){let n=r=>d([...r.slice(0,Q).map(c),...r.length>Q?["More are in the JSON report."]:[]]);return[...t.length>0?[`### Could not be read

${n(P(t))}`]:[],...e.length>0?[u(_(e.length,"note"),[n(e)])]:[]]}var at=t=>`${t.outcome==="passed"&&t.run.pendingJobs>0?"\u23F3":E[t.outcome]} ${C(t)}`;function Et(t,{maxBytes:e,actions:n=[]}){let{run:r,findings:o}=t,s=r.id>0?`${f(`Run ${r.id}`,r.url)} \xB7 `:"",a=[`## ${at(t)}`,s+F(t),...n.map(c)];if(o.length===0&&t.gaps.length+t.notes.length===0)return`${[...a,"No failure in any attempt, in what was read."].slice(0,Math.max(3,a.length)).join(`

`)}
`;let p=lt(t),g=e-Buffer.byteLength([...a,...p].join(`

`))-500,m=l=>(g-=Buffer.byteLength(l)+20)>=0,w=J.map(({title:l,holds:S})=>{let $=o.filter(S);return{title:l,own:$,rows:$.slice(0,st).map(ct).filter(b=>m(b.join("").replaceAll("|","\\ \\|")))}}),z=w.flatMap(({title:l,own:S,rows:$})=>{let b=S.length-$.length;return S.length===0?[]:[T([l],$),...b>0?[`And ${_(b,"more finding")}.`]:[]]}),M=w.flatMap(({own:l})=>l).slice(0,it).map(l=>K(l,t)).filter(m),B=o.length-M.length,H=[...M.length>0?["### Details",...M]:[],...B>0?[`Details of ${h(B)} more are in the JSON report.`]:[]];return`${[...a,...z,...H,...p].join(`

`)}
`}export{c as a,T as b,f as c,d,_t as e,At as f,at as g,Et as h};
