<?xml version="1.0"?>
<!-- Each user has two chains of 9 s and a task that joins them: 19 s on one VM, and 10 s on two.
     See docs/gmap.md. -->
<workload version="1">
  <vm-type id="small" cpu="1" memory="1GiB"/>
  <workflow id="first" deadline="12s">
    <job id="a1"><map tasks="1" work="6Gf" vm="small"/></job>
    <job id="a2" after="a1"><map tasks="1" work="3Gf" vm="small"/></job>
    <job id="b1"><map tasks="1" work="3Gf" vm="small"/></job>
    <job id="b2" after="b1"><map tasks="1" work="6Gf" vm="small"/></job>
    <job id="join" after="a2 b2"><map tasks="1" work="1Gf" vm="small"/></job>
  </workflow>
  <workflow id="second" deadline="12s">
    <job id="a1"><map tasks="1" work="6Gf" vm="small"/></job>
    <job id="a2" after="a1"><map tasks="1" work="3Gf" vm="small"/></job>
    <job id="b1"><map tasks="1" work="3Gf" vm="small"/></job>
    <job id="b2" after="b1"><map tasks="1" work="6Gf" vm="small"/></job>
    <job id="join" after="a2 b2"><map tasks="1" work="1Gf" vm="small"/></job>
  </workflow>
</workload>
