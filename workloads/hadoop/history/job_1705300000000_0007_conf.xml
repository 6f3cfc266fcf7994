<?xml version="1.0" encoding="UTF-8"?>
<configuration>
<property><name>mapreduce.job.reduce.slowstart.completedmaps</name><value>1.0</value></property>
<property><name>mapreduce.reduce.speculative</name><value>true</value></property>
<property><name>yarn.nodemanager.resource.memory-mb</name><value>-1</value></property>
<property><name>dfs.replication</name><value>2</value></property>
</configuration>
