<workload version="1">
  <vm-type id="v" cpu="2" memory="1GiB"/>
  <traffic from="a" to="b" rate="1MBps" end="9s" on="1s" off="2s"/>
  <workflow id="w" priority="1" deadline="1min" profit="1">
    <job id="a">
      <map tasks="3" input="1MB" vm="v"><task index="1" work="1Gf"><replica host="a"/></task></map>
      <reduce tasks="2" skew="1" chunk="1MB" setup="1Mf"><task share="2" output="1kB"/></reduce>
    </job>
    <job id="b" after="a"><map tasks="1" work-per-byte="3f"/></job>
    <edge from="a" to="b" data="3MB"/>
  </workflow>
</workload>
