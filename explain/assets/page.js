openViewers(data.views);
