<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "http://simgrid.gforge.inria.fr/simgrid.dtd">
<platform version="3">
  <process host="old0" function="master_mrsg"/>
  <process host="old1" function="worker_mrsg"/>
  <process host="old2" function="worker_mrsg"/>
  <process host="new0" function="worker_mrsg"/>
  <process host="new1" function="worker_mrsg"/>
</platform>
