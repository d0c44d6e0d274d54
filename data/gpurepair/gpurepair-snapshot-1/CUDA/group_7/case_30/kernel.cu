  a[1] += tid;
  a[2] += tid;
  a[3] += tid;
