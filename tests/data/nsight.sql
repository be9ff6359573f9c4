PRAGMA page_size = 512;
-- A made-up export with a row or two in each table that the importer reads. A global id has the
-- process above bit 24.
BEGIN;
CREATE TABLE StringIds(id, value);
INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel_v7000'), (2, 'scale'), (3, 'cudaEventRecord'),
  (4, 'cudaStreamWaitEvent'), (5, 'cudaStreamSynchronize'), (6, 'step'), (7, 'cudaMemcpyAsync'),
  (8, 'cudaGraphLaunch');
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME(start, end, globalTid, correlationId, nameId);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1000, 1100, 83886085, 1, 1),
  (1200, 1300, 83886085, 2, 3), (1400, 1500, 83886085, 3, 4), (1520, 1580, 83886086, 5, 7),
  (1600, 99100, 83886085, 4, 5), (99200, 99300, 83886085, 6, 8), (1000, 1100, 100663302, 1, 1);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(shortName, start, end, globalPid, contextId, streamId,
  correlationId, deviceId, gridX, gridY, gridZ, blockX, blockY, blockZ, registersPerThread,
  staticSharedMemory);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES
  (2, 2000, 90000, 83886080, 1, 13, 1, 0, 400, 3, 1, 128, 1, 1, 32, 1024),
  (2, 91000, 95000, 100663296, 1, 7, 1, 0, 1, 1, 1, 32, 1, 1, 16, 0);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY(start, end, globalPid, contextId, streamId, correlationId,
  bytes, copyKind, srcKind, dstKind, migrationCause);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (91000, 99000, 83886080, 1, 14, 5, 64, 2, 2, 1, NULL),
  (3000, 3500, 83886080, 0, 0, NULL, 4096, 11, 4, 4, 2);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMSET(start, end, globalPid, contextId, streamId, bytes, memKind);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMSET VALUES (500, 900, 83886080, 1, 7, 256, 2);
CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE(start, end, globalPid, contextId, streamId,
  correlationId, graphId);
INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (99500, 120000, 83886080, 1, 13, 6, 2);
CREATE TABLE CUPTI_ACTIVITY_KIND_OVERHEAD(start, end, globalTid, correlationId, nameId);
INSERT INTO CUPTI_ACTIVITY_KIND_OVERHEAD VALUES (1010, 1050, 83886085, 1, 6);
CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT(globalPid, contextId, streamId, correlationId, eventId);
INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT VALUES (83886080, 1, 13, 2, 8);
CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION(globalPid, contextId, streamId, correlationId,
  eventId);
INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (83886080, 1, 14, 3, 8),
  (83886080, 1, 14, 4, 4294967295);
CREATE TABLE NVTX_EVENTS(start, end, eventType, globalTid, text, textId);
INSERT INTO NVTX_EVENTS VALUES (1000, 5000, 59, 83886085, NULL, 6), (1100, NULL, 59, 83886085, 'open', 0);
CREATE TABLE TARGET_INFO_CUDA_STREAM(processId, contextId, streamId, flag, priority);
INSERT INTO TARGET_INFO_CUDA_STREAM VALUES (5, 1, 13, 2, -1), (5, 1, 14, 1, 0);
CREATE TABLE TARGET_INFO_CUDA_CONTEXT_INFO(processId, contextId, deviceId, nullStreamId);
INSERT INTO TARGET_INFO_CUDA_CONTEXT_INFO VALUES (5, 1, 0, 7);
CREATE TABLE TARGET_INFO_CUDA_DEVICE(pid, gpuId, cudaId);
INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (5, 3, 0), (6, 3, 0);
CREATE TABLE TARGET_INFO_GPU(id, cuDevice, name, computeMajor, smCount, maxWarpsPerSm, threadsPerWarp,
  maxBlocksPerSm, maxRegistersPerSm, maxShmemPerSm, asyncEngines);
INSERT INTO TARGET_INFO_GPU VALUES (3, 0, 'Invented GPU', 9, 132, 64, 32, 32, 65536, 233472, 3);
CREATE TABLE PROCESSES(globalPid, name);
INSERT INTO PROCESSES VALUES (83886080, '/bin/solver');
CREATE TABLE ThreadNames(globalTid, nameId);
INSERT INTO ThreadNames VALUES (83886086, 6);
CREATE TABLE TARGET_INFO_SESSION_START_TIME(utcEpochNs);
INSERT INTO TARGET_INFO_SESSION_START_TIME VALUES (1700000000000000000);
COMMIT;
